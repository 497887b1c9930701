"""The Gherkin suite: feature files, their step forms, and running them on the engine."""
