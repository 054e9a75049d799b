"""The ``cbirlib doctor`` command."""

import typer


def run_doctor() -> None:
    """Check the installation, and print a remedy for each fault."""
    from cbirlib.cli.diagnostics import run_checks

    diagnostics = run_checks()
    for diagnostic in diagnostics:
        typer.echo(f"{'ok   ' if diagnostic.ok else 'FAULT'}  {diagnostic.text}")
        if not diagnostic.ok:
            typer.echo(f"       {diagnostic.remedy}")
    raise typer.Exit(0 if all(diagnostic.ok for diagnostic in diagnostics) else 1)
