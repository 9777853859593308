"""`python -m lexperm`."""

from lexperm.cli import main

main(prog_name="lexperm")
