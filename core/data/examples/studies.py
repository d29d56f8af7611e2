"""Three classic applications of Mapper. Their files may not be shipped, so they are fetched."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from mapperlab.core.base.read_options import ReadOptions
from mapperlab.core.data.table import Column, Table

_GITHUB = "https://raw.githubusercontent.com"
_SEASON = 2011  # The year in which it ended.
_TOTALS = {
    "points": "PTS",
    "rebounds": "TRB",
    "assists": "AST",
    "turnovers": "TOV",
    "steals": "STL",
    "blocks": "BLK",
    "fouls": "PF",
}
_RATES = tuple(f"{name}_per_min" for name in _TOTALS)


@dataclass(frozen=True)
class Study:
    """`read` makes the table from the file at `url`, of `size` bytes and checksum `sha256`."""

    title: str
    url: str
    size: int
    sha256: str
    read: Callable[[Path], Table]
    defaults: dict[str, object]
    teaser: str
    about: str
    on_menu: bool = True

    @property
    def file_name(self) -> str:
        return self.url.rpartition("/")[2]


def _read(path: Path, *kinds: str) -> Table:
    from mapperlab.core.data.read import read_table

    return read_table(path, ReadOptions.parse({"kind": kinds}))


def _basketball(path: Path) -> Table:
    """One season's players, with their totals over all their teams divided by their minutes."""
    seasons = _read(path, "Player=text", "Pos=category", "Tm=category", "Year=number")
    season = seasons.take(np.flatnonzero(seasons.column_values("Year") == _SEASON).tolist())
    _, player_of, spells = np.unique(
        season.column_values("Player"), return_inverse=True, return_counts=True
    )
    is_total = np.array(season.cells("Tm")) == "TOT"
    players = season.take(np.flatnonzero(is_total | (spells[player_of] == 1)).tolist())
    minutes = players.column_values("MP")
    words = {
        # The source marks the Hall of Fame with a star.
        Column("player", "id"): [str(name).rstrip("*") for name in players.cells("Player")],
        # A traded player may have two positions, as in "SF-PF"; the first is the main one.
        Column("position", "category"): [str(at).split("-")[0] for at in players.cells("Pos")],
        Column("team", "category"): players.cells("Tm"),
    }
    columns, values = [], []
    for column, cells in words.items():
        levels, codes = np.unique(np.array(cells), return_inverse=True)
        columns.append(replace(column, levels=tuple(levels.tolist())))
        values.append(codes.astype(np.float64))
    columns += [Column(name, "number") for name in ("minutes", *_RATES)]
    values += [minutes, *(players.column_values(total) / minutes for total in _TOTALS.values())]
    return Table(tuple(columns), np.column_stack(values))


_GENES = ("esr1..AF067420",)
_BREAST_CANCER = Study(
    "Breast-cancer subgroups",
    f"{_GITHUB}/lamps24/Cancer-Treatment-Project/5c26fdb4e36f352eb6f2643d270daa6b6bdf0e25"
    "/NKI_cleaned.csv",
    4_054_671,
    "4a790cb00d8ee1d592ffca474f5dae606fa2474a05c4a0c7cfea632a597b2b5c",
    _read,
    {
        "columns": _GENES,
        "scale": "none",
        "metric": "correlation",
        "lens": ("centrality", "eventdeath"),
        "cover": "balanced",
        "intervals": (10, 2),
        "overlap": (0.5, 0.5),
        "clusterer": "dbscan",
        "radius": 0.8,
        "min_samples": 3,
        "color": "esr1",
    },
    "272 tumours by 1,554 genes, and a flare of survivors who are low in ESR1.",
    "272 tumours by 1,554 genes (van de Vijver et al. 2002), as Lum et al. (2013) mapped them. The "
    "195 survivors form a Y, and the 77 who died a chain. Low esr1 usually means a poor outlook, "
    "yet the Y's dark arm is 20 survivors who are low in it. Death is a lens here, so it parts the "
    "two by construction. The Y does not beat noise, so its shape is no evidence of a subtype.",
)

STUDIES = {
    "diabetes": Study(
        "Two kinds of diabetes",
        f"{_GITHUB}/vincentarelbundock/Rdatasets/1dcc2bf5f955cc1224a3e1307256e1fe86b68dae"
        "/csv/heplots/Diabetes.csv",
        5_083,
        "dcb19ac4fedb1aedac8c863f14263d83b2f0a36f38c6305bebdae9bfd91ec213",
        _read,
        {
            "columns": ("relwt", "glufast", "glutest", "instest", "sspg"),
            "scale": "standard",
            "lens": ("density",),
            "intervals": (4,),
            "overlap": (0.5,),
            "clusterer": "single",
            "color": "group",
        },
        "145 patients, and the two flares of the first Mapper paper.",
        "Reaven and Miller's 145 patients (1979). Two flares leave a dense, mostly normal core: "
        "one is mostly overt diabetes and the other mostly chemical, though the diagnosis had no "
        "part in the graph. Select a tip to see what sets it apart. Singh, Mémoli and Carlsson "
        "(2007) also used age, which this file lacks, and here the chemical tip is 4 patients. "
        "Neither flare beats noise.",
    ),
    "nki": replace(
        _BREAST_CANCER,
        defaults={
            "method": "ball",
            "columns": _GENES,
            "scale": "none",
            "metric": "cosine",
            "ball_radius": 0.43,
            "landmarks": "greedy",
            "color": "eventdeath",
        },
        about="272 tumours by 1,554 genes (van de Vijver et al. 2002), under Ball Mapper. Compare "
        "the two large components: one has high esr1 and 9% deaths, the other low esr1 and 52%, "
        "against 28% overall. Over half of the tumours are close to few others, and lie in the "
        "specks below. Neither component beats noise.",
        on_menu=False,
    ),
    "basketball": Study(
        "Basketball positions",
        f"{_GITHUB}/rbarbanell/NBA_MAP_Shiny/bbf63a5196872ef40d34fb2677cdfd9781e5b212"
        "/Seasons_Stats.csv",
        3_806_298,
        "6d3a89309fe6babbfa8a17b3a4aa27f3e01d8b47cecb4d253acf25eae96f1b1d",
        _basketball,
        {
            "columns": _RATES,
            "scale": "standard",
            "lens": ("pca1", "pca2"),
            "cover": "balanced",
            "intervals": (15,),
            "overlap": (0.5,),
            "clusterer": "single",
            "color": "position",
            "labels": "color",
        },
        "452 NBA players, and more styles of play than the five positions.",
        "The NBA's 452 players of 2010–11, by seven rates a minute. Guards lie at one end and "
        "centres at the other; turn the communities into groups to see styles finer than the five "
        "positions. Lum et al. (2013) name 13. Here there are about 12, and the count depends on "
        "the resolution: these are regions of a continuum, not separate clusters, and none beats "
        "noise.",
    ),
    "nki_y": _BREAST_CANCER,
}
