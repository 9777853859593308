"""`lexperm concordance`."""

import click

concordance = click.Command("concordance")
