"""The program's entry. It imports nothing before it can catch an error, on which Python would exit 1."""

import os
import sys


def main() -> None:
    try:
        from .cli.main import main as run_command_line

        run_command_line()
    except KeyboardInterrupt:
        sys.exit(130)
    except Exception as error:
        try:
            print(f"shoecert: crashed with no verdict ({error!a}): check the installation", file=sys.stderr)
        finally:
            # Python would exit 120 if stderr could not be flushed.
            os._exit(4)


if __name__ == "__main__":
    main()
