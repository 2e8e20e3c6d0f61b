"""chemprop's way of writing options, for the commands that share its flags."""

import click

from solvplug.cli.options import combined


class SeveralValues(click.Command):
    """Lets a repeatable option take its values in one go, as in `-s solute solvent`."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        repeatable = {name for option in self.params if option.multiple for name in option.opts}
        expanded: list[str] = []
        current = None
        for word in args:
            if word.startswith("-") and word != "-":
                current = word if word in repeatable else None
            elif current and expanded[-1] != current:
                expanded.append(current)
            expanded.append(word)
        return super().parse_args(ctx, expanded)


column_options = combined(
    click.option(
        "-s", "--smiles-columns", multiple=True, metavar="NAME...", help="In the order of training."
    ),
    click.option(
        "--descriptors-columns",
        multiple=True,
        metavar="NAME...",
        help="Extra numbers, such as temperature, in the order of training.",
    ),
)
reading_options = combined(
    click.option("--add-h", is_flag=True, help="Make every hydrogen an atom of the graph, as in training."),
    click.option("--keep-h", is_flag=True, help="Keep the hydrogen atoms that a SMILES spells out."),
    click.option("--ignore-stereo", is_flag=True, help="Drop R/S and cis/trans marks."),
)
