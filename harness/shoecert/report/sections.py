"""The sections after page one. Each is drawn by templates/sections/NAME.html."""

from .subject import Subject


def sections_of(subject: Subject) -> dict[str, str]:
    """The titles of those that the run has something for, by name and in order."""
    result, profile = subject.result, subject.run.profile
    job = result.job is not None
    every = (
        ("runs", "The runs of this job", job),
        ("coverage", "Clause matrix", job),
        ("clauses", "Clause matrix", not job and not result.statistics and (profile or result.clauses)),
        ("reader", "The reader’s errors", result.shoe_test),
        ("causes", "Causes", result.causes),
        ("breakdown", "By table and by dealer", result.tables or result.dealers),
        ("rounds", "Rounds with findings", subject.rounds),
        ("findings", "List of findings", not job and not result.statistics and result.findings_total),
        ("parts", "Results of each run", job),
        ("statistics", "Statistics", subject.with_statistics),
        ("scenarios", "Scenarios", result.scenario_results or result.table_stderr),
        ("listed", "Worth a look", result.listed),
        ("settings", "Settings and assumptions", profile),
        ("defects", "Defects in the rule document", profile and profile.defects),
        ("scope", "Evidence and its limits", True),
        ("particulars", "Particulars of the test", True),
        ("method", "Method and decision rule", True),
        ("records", "Records and how to verify them", True),
    )
    return {name: title for name, title, wanted in every if wanted}
