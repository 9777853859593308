"""`lexperm plot`."""

import click

plot = click.Command("plot")
