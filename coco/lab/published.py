"""The tables of Dufter, Zhao and Schütze's Co+Co paper, as published."""

from typing import Any

import pandas as pd


def _table(columns: list[str], rows: dict[Any, tuple]) -> pd.DataFrame:
    return pd.DataFrame(list(rows.values()), list(rows), columns, dtype=object)


_TABLE_1 = ["S1", "S4", "S16", "N"]  # means over 151 development queries
TABLE_1_WORD2VEC = _table(
    _TABLE_1,
    {
        "initial": (29, 43, 56, 103),
        "5 epochs": (14, 25, 41, 103),
        "10 epochs": (25, 38, 51, 103),
        "25 epochs": (27, 41, 53, 103),
        "50 epochs": (27, 40, 53, 103),
        "150 epochs": (29, 43, 56, 103),
        "minimum count 2": (35, 52, 66, 130),
        "minimum count 10": (24, 36, 48, 85),
        "100 dimensions": (30, 45, 58, 103),
        "300 dimensions": (28, 42, 54, 103),
    },
)
TABLE_1_ANYMALIGN = _table(
    _TABLE_1,
    {
        "initial": (30, 46, 60, 120),
        "fewer editions": (26, 39, 56, 104),
        "more editions": (22, 34, 47, 94),
        "many more editions": (15, 25, 33, 59),
        "single words": (17, 27, 38, 73),
        "up to 5 words": (28, 40, 55, 122),
        "half the budget": (24, 36, 48, 114),
        "1.5 times the budget": (30, 46, 61, 121),
    },
)
TABLE_2 = _table(
    ["S1", "S1 Md", "R1", "R1 Md", "S4", "S4 Md", "S16", "S16 Md", "N", "positive", "negative"],
    {
        "C-SIMPLE": (35, 33, 35, 34, 49, 54, 56, 56, 67, None, None),
        "MONO": (21, 18, 21, 18, 39, 36, 67, 68, 69, 4, 74),
        "S-ID": (48, 47, 53, 59, 65, 72, 83, 93, 69, 71, 88),
        "C-ID": (43, 42, 46, 43, 58, 60, 79, 91, 67, 73, 86),
        "Co+Co": (51, 50, 56, 65, 69, 80, 86, 96, 69, 79, 89),
        "LINEAR": (30, 28, 31, 30, 43, 46, 62, 71, 69, 76, 83),
        "MUSE": (16, 13, 16, 13, 33, 28, 65, 64, 69, 13, 73),
        "MAT+MPSR": (11, 10, 11, 10, 20, 17, 44, 42, 66, 37, 72),
        "BILING": (41, 32, 42, 35, 53, 55, 67, 82, 69, 80, 87),
        "N(t)": (54, 59, 61, 69, 80, 87, 94, 100, 69, 82, 89),
        "SAMPLE": (33, 23, 43, 42, 54, 59, 82, 96, 65, 82, 89),
    },
)
TABLE_3 = _table(
    ["translation", "coverage"],
    {
        "Co+Co, a quarter of the editions": (18.38, 52.09),
        "Co+Co, half the editions": (18.85, 52.37),
        "Co+Co, three quarters": (20.15, 52.37),
        "Co+Co, all the editions": (19.87, 52.37),
        "S-ID, minimum count 2": (19.22, 65.65),
        "S-ID, minimum count 5": (18.48, 52.37),
        "S-ID, minimum count 10": (15.97, 43.92),
        "N(t), 2 pivots": (15.88, 50.05),
        "N(t), 4 pivots": (17.08, 59.33),
        "N(t), 6 pivots": (16.90, 62.95),
    },
)
TABLE_4 = _table(
    ["translation", "similarity", "qvec", "qvec-cca", "classification"],
    {
        10: (0.19, 23.61, 12.10, 19.75, 53.30),
        25: (4.92, 42.08, 15.74, 19.24, 74.33),
        50: (13.93, 54.29, 14.85, 19.67, 83.91),
        100: (15.97, 53.86, 11.73, 25.51, 86.88),
        300: (16.81, 56.29, 9.29, 34.58, 90.31),
        500: (16.90, 55.51, 9.01, 38.64, 90.88),
    },
)
TABLE_5 = _table(
    ["translation", "similarity", "qvec-cca", "classification"],
    {
        "multiCluster": (11.79, 57.45, 43.34, 92.11),
        "multiCCA": (11.79, 69.99, 41.52, 92.18),
        "multiSkip": (11.70, 60.24, 36.34, 90.46),
        "Invariance": (12.26, 59.13, 46.21, 91.10),
        "S-ID": (19.13, 48.62, 24.58, 86.66),
        "Co+Co": (20.24, 52.75, 24.39, 87.33),
        "N(t)": (15.32, 48.01, 25.92, 84.97),
    },
)
TABLE_6_SIZE = _table(
    ["mean", "median", "std", "min", "max"],
    {
        "paper, Bible: editions": (250, 194, 160, 101, 1530),
        "paper, Bible: tokens": (259, 198, 172, 102, 2163),
        "paper, EuroParl: editions": (8, 7, 1, 7, 13),
        "paper, EuroParl: tokens": (11, 10, 4, 8, 38),
    },
)
TABLE_6_COVERAGE = _table(
    ["concepts", "all", "relevant", "rare", "frequent"],
    {"paper, Bible": (119_026, 43, 56, 19, 85), "paper, EuroParl": (6_208_134, 24, 66, 14, 61)},
)
TABLE_7 = _table(
    ["round trip", "sentiment", "classification", "similarity", "qvec-cca", "translation", "mean rank"],
    {"S-ID": (3, 3, 2, 2, 2, 2, 2.33), "N(t)": (1, 1, 3, 3, 1, 3, 2.0), "Co+Co": (2, 2, 1, 1, 3, 1, 1.67)},
)
