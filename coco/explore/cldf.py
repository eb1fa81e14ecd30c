"""The colexifications as a data set in CLDF, the format that cross-linguistic databases exchange."""

from pathlib import Path

import numpy as np
import pandas as pd

from coco.explore.network import network
from coco.explore.places import GLOTTOLOG, UNPLACED
from coco.explore.sharing import DIFFERENT, ONE, STATES, UNKNOWN, Languages
from coco.plumbing.atomic import new_folder
from coco.space.space import Space

METADATA = "StructureDataset-metadata.json"
_CODES = {ONE: "one", DIFFERENT: "different"}


def write_cldf(space: Space, source: str, folder: str | Path, languages: Languages = None) -> None:
    """Write the `colexifications` that two languages or more have to a folder, as a StructureDataset.

    A parameter is a pair of words, and a value says whether a language has one word for them or different
    words. Where there is too little evidence there is no value.
    """
    from pycldf import StructureDataset

    pairs, places, states = network(space, source, languages)
    recurring = (pairs.languages >= 2).to_numpy()
    pairs, states = pairs[recurring].reset_index(drop=True), states[recurring]
    pair, language = np.nonzero(states != UNKNOWN)
    code = pd.Series(states[pair, language]).map(_CODES).astype(str)
    parameter, placed = pd.Series(pair + 1).astype(str), places.family != UNPLACED
    ids = places.language.where(placed, "unplaced-" + places.index.astype(str))
    tables = {
        "LanguageTable": {
            "ID": ids,
            "Name": places.name,
            "Macroarea": places.area,
            "Latitude": places.latitude,
            "Longitude": places.longitude,
            "Glottocode": places.glottocode,
            "ISO639P3code": places.language.where(placed, ""),
            "Family": places.family.where(placed, ""),
        },
        "ParameterTable": {"ID": pairs.index + 1, "Name": pairs["first"] + " / " + pairs["second"]}
        | {column.capitalize(): pairs[column] for column in pairs},
        "CodeTable": {
            "ID": [f"{number + 1}-{name}" for number in pairs.index for name in _CODES.values()],
            "Parameter_ID": np.repeat(pairs.index + 1, len(_CODES)),
            "Name": [STATES[state] for state in _CODES] * len(pairs),
        },
        "ValueTable": {
            "ID": np.arange(len(pair)) + 1,
            "Language_ID": ids.to_numpy()[language],
            "Parameter_ID": parameter,
            "Value": code,
            "Code_ID": parameter + "-" + code,
        },
    }
    with new_folder(folder, METADATA) as new:
        dataset = StructureDataset.in_dir(new)
        dataset.properties["dc:title"] = f"Colexifications of the words of {space.edition(source)}"
        dataset.properties["dc:description"] = (
            f"Found by Coco in parallel text, and not checked by speakers. Languages are from {GLOTTOLOG}. "
            f"{space.corpus.credit}"
        ).strip()
        numbers = dict.fromkeys(["Languages", "Families", "Apart"], "integer") | {"Strength": "float"}
        for name, columns in tables.items():
            table = dataset[name] if name == "ValueTable" else dataset.add_component(name)
            own = [column for column in columns if not table.get_column(column)]
            dataset.add_columns(name, *({"name": c, "datatype": numbers.get(c, "string")} for c in own))
            header = [column.name for column in table.tableSchema.columns]
            pd.DataFrame(columns).reindex(columns=header).to_csv(new / str(table.url), index=False)
        dataset.write_metadata()
