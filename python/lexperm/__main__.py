"""`python -m lexperm`."""

from lexperm.cli import main

if __name__ == "__main__":
    main(prog_name="lexperm")
