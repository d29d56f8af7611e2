"""Outcomes, follow-up times, years, keys and counters stay out of the default distance."""

import numpy as np
import pytest
from sklearn.datasets import load_digits

import mapperlab as ml
from support.tables import as_lines, noise, reader_in

ROWS = 60
DICE = np.random.default_rng(5)
MEASURED = {"mass": noise(ROWS, 2)[:, 0], "girth": noise(ROWS, 2)[:, 1]}
DECIMALS = DICE.exponential(20, ROWS).round(2)
FLAGS = DICE.integers(0, 2, ROWS)
YEARS = DICE.integers(2007, 2010, ROWS)


def left_out(data):
    points = ml.pipeline(data).points
    reasons = {name: reason for reason, names in points.left_out.items() for name in names}
    assert not reasons.keys() & set(points.columns)
    return reasons


def names(text):
    return [name.strip() for name in text.split(",")]


@pytest.mark.parametrize(
    "name",
    names(
        "Outcome, target, TARGET, label, y, y_true, Response, treatment response, outcome_score,"
        "primary outcome, target_value, disease progression, age at death, PFS"
    ),
)
def test_an_outcome_stays_out(name):
    assert left_out(MEASURED | {name: DECIMALS}) == {name: "likely outcome"}


@pytest.mark.parametrize(
    "name",
    names(
        "Survival (months), survival_time, OS_MONTHS, OS.time, futime, days_to_death, survtime,"
        "days_to_last_follow_up, Follow-up [years], timerecurrence, time to relapse,"
        "Overall Survival (Months), Relapse Free Status (Months), time_to_event"
    ),
)
def test_a_follow_up_time_stays_out(name):
    assert left_out(MEASURED | {name: DECIMALS}) == {name: "follow-up time"}


@pytest.mark.parametrize(
    ("time", "flag", "values"),
    [
        ("time", "cens", FLAGS > 0),
        ("Time (days)", "status", FLAGS + 1),
        ("T", "E", FLAGS),
        ("months", "vital_status", np.where(FLAGS, "Dead", "Alive")),
        ("duration", "DEATH_EVENT", FLAGS),
    ],
)
def test_a_time_beside_an_event_flag_is_a_follow_up_time(time, flag, values):
    assert left_out(MEASURED | {time: DECIMALS, flag: values})[time] == "follow-up time"
    assert left_out(MEASURED | {time: DECIMALS}) == {}


@pytest.mark.parametrize(
    "name",
    names(
        "reaction time, response time, time to peak, age, years of education, age at diagnosis,"
        "distance to target, target distance, class size, death rate, event duration, dose, FOS,"
        "OS9, retention time, sleep duration, steps, pack years, immune response, cost per year,"
        "years since diagnosis, length, hours per week, label width, events"
    ),
)
@pytest.mark.parametrize("values", [DECIMALS, DECIMALS.round()])
def test_a_measurement_stays_in_even_beside_an_event_flag(name, values):
    assert name in ml.pipeline(MEASURED | {name: values, "status": FLAGS}).points.columns


@pytest.mark.parametrize(
    ("name", "values", "reason"),
    [
        ("year", YEARS, "year of collection"),
        ("SurveyYear", YEARS, "year of collection"),
        ("Season", YEARS, "year of collection"),
        ("year built", YEARS, None),
        ("calories", YEARS, None),
        ("month", DICE.integers(1, 13, ROWS), "date of collection"),
        ("subject", DICE.integers(100, 120, ROWS), "key"),
        ("it", np.arange(ROWS) % 30, "counter"),
        ("k", np.arange(ROWS) % 20 + 1, "counter"),
        ("ticket", np.arange(ROWS) + 1001, "counter"),
        ("step", np.arange(ROWS) % 30 * 500, "counter"),
        ("trial", DICE.permutation(ROWS) % 30, "counter"),
        ("time", np.arange(ROWS) / 10, "counter"),
        ("depth", np.arange(ROWS) % 30, None),
    ],
)
def test_how_rows_were_collected(name, values, reason):
    assert left_out({name: values} | MEASURED).get(name) == reason


def test_codes_and_a_lone_flag_give_way_to_categories():
    country = DICE.integers(0, 12, ROWS)
    table = {"countrycode2": 40 * country, "flag": FLAGS}
    table |= {"region": [f"r{n % 3}" for n in country], "regime": ["king", "vote"] * (ROWS // 2)}
    assert left_out(table) == dict.fromkeys(["countrycode2", "flag"], "class or code")


def test_a_key_and_a_class_without_a_header(tmp_path):
    rows = np.c_[DICE.integers(10**5, 10**6, ROWS), DICE.integers(1, 11, (ROWS, 5)), 2 + 2 * FLAGS]
    assert left_out(reader_in(tmp_path)(as_lines(rows))) == {
        "column1": "key",
        "column7": "class or code",
    }


@pytest.mark.parametrize("place", [0, 64])
def test_a_class_beside_pixels_without_a_header(tmp_path, place):
    pixels, digits = load_digits(return_X_y=True)
    rows = np.insert(pixels.astype(int), place, digits, axis=1)[:300]
    assert [*left_out(reader_in(tmp_path)(as_lines(rows)))] == [f"column{place + 1}"]


@pytest.mark.parametrize(
    "columns",
    [
        [DICE.integers(1000, 9000, ROWS) * 100, *MEASURED.values()],
        [DICE.integers(20_000, 90_000, ROWS), *MEASURED.values()],
        [np.arange(400) % 20, np.arange(400) // 20, noise(400, 1)[:, 0]],
        DICE.integers(1, 6, (6, ROWS)),
    ],
    ids=["prices", "incomes", "grid", "answers"],
)
def test_measurements_without_a_header(tmp_path, columns):
    assert left_out(reader_in(tmp_path)(as_lines(np.transpose(columns)), header=False)) == {}


@pytest.mark.parametrize(
    ("data", "used"),
    [
        ({"year": YEARS, "survival": DECIMALS}, ("survival",)),
        ({"year": YEARS}, ("year",)),
        ({"smokes": FLAGS, "drinks": FLAGS[::-1], "outcome": DECIMALS}, ("smokes", "drinks")),
        ({f"response_{n}": DECIMALS + n for n in (1, 2)}, ("response_1", "response_2")),
        ({"x": DECIMALS, "w": DECIMALS[::-1], "y": DECIMALS**2}, ("x", "w", "y")),
    ],
)
def test_something_is_always_left(data, used):
    assert ml.pipeline(data).points.columns == used


@pytest.mark.parametrize("name", ["share_{}", "pct {} of homes", "s{}", "{}"])
def test_incomes_among_shares_are_used_and_scaled(name):
    labels = range(35) if name != "{}" else [a + b for a in "bcdkghj" for b in "aeiou"]
    shares = {name.format(label): DICE.random(ROWS) for label in labels}
    points = ml.pipeline(shares | {"income": DICE.integers(20_000, 90_000, ROWS)}).points
    assert (len(points.columns), points.scale) == (36, "standard")


def test_a_large_coordinate_of_word_vectors_is_used(tmp_path):
    vectors = noise(20, 32) / 3 + 4 * (np.arange(32) == 15)
    rows = [
        [f"w{letter}", *row] for letter, row in zip("abcdefghijklmnopqrst", vectors, strict=True)
    ]
    assert len(ml.pipeline(reader_in(tmp_path)(as_lines(rows, " "))).points.columns) == 32


@pytest.mark.parametrize(
    ("path", "expected"),
    [
        ("studies/gbsg2.csv", {"time": "follow-up time"}),
        ("studies/penguins.csv", {"year": "year of collection"}),
        ("formats/breast-cancer-wisconsin.data", {"column1": "key", "column11": "class or code"}),
        ("formats/test_glove.txt", {}),
        ("faults/id_and_class.data", {"column1": "key", "column7": "class or code"}),
        ("faults/step.csv", {"it": "counter"}),
        ("faults/vectors.txt", {}),
    ],
)
def test_real_tables(shared_data, path, expected):
    assert left_out(ml.read_table(shared_data / path)) == expected
