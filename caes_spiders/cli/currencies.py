"""`caes currencies`: the exchange rates at which prices are compared."""

from pathlib import Path
from typing import Annotated

import typer
from typer import Argument

from caes_spiders import services
from caes_spiders.cli.output import AsJson, print_answer, say
from caes_spiders.cli.workspace import caes

app = typer.Typer(name="currencies")


@app.callback(invoke_without_command=True)
def currencies(context: typer.Context, as_json: AsJson = False) -> None:
    """Show and set the exchange rates."""
    if not context.invoked_subcommand:
        found = services.rates.listed(caes())
        print_answer(
            found, as_json, ["Currency", "For 1 EUR", "Day", "Source"], ([*one.values()] for one in found)
        )


@app.command("set")
def set_(
    currency: str,
    worth: Annotated[float, Argument(help="Of one unit.")],
    to: Annotated[str, Argument()] = "EUR",
) -> None:
    """Set your own rate, as in `caes currencies set GBP 1.17 EUR`."""
    services.rates.put(caes(), currency, worth, to)
    say(f"1 {currency.upper()} is {worth:g} {to.upper()}.")


@app.command()
def remove(currency: str) -> None:
    """Go back to the ECB's rate for a currency."""
    services.rates.remove(caes(), currency)
    say(f"Removed your rate for {currency.upper()}.")


@app.command()
def load(file: Annotated[Path, Argument(help="The ECB's eurofxref.csv.")]) -> None:
    """Take newer rates from the ECB's file."""
    loaded = services.rates.load(caes(), file)
    say(f"Rates loaded: {len(loaded)}, of {loaded[0]['day']}.")
