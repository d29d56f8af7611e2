"""The side bar. Each control stands for one setting, whose description is its help."""

from dataclasses import asdict, dataclass
from typing import Any, Literal

from dash import dcc, html

from mapperlab.components.choices import BESIDE_COLUMNS, LABELS, VALUES
from mapperlab.components.ids import Id
from mapperlab.components.parts import action, attributes
from mapperlab.core.base.settings import Settings


@dataclass(frozen=True)
class Control:
    """`lens` is 1 for the second lens's own control. A slider's box shows the value × `unit`."""

    name: str
    kind: Literal["buttons", "menu", "several", "slider", "log-slider", "box"]
    lens: int = 0
    unit: int = 1
    placeholder: str = "Auto"

    @property
    def id(self) -> str:
        return self.name.replace("_", "-") + "-2" * self.lens

    def part(self, name: str) -> str:
        return f"{self.id}-{name}"


MAIN = (
    Control("method", "buttons"),
    Control("columns", "several"),
    Control("lens", "menu", placeholder="None needed"),
    Control("intervals", "slider"),
    Control("overlap", "slider", unit=100),
    Control("radius", "log-slider"),
    Control("ball_radius", "log-slider"),
    Control("color", "menu", placeholder="The lens"),
)
FOLDED = {
    "Preparation": (
        Control("transform", "menu", placeholder="None"),
        Control("transform_columns", "several", placeholder="All"),
        Control("variable_columns", "box", placeholder="All"),
        Control("window", "box", placeholder="1"),
        Control("order_by", "several"),
        Control("series_by", "several"),
    ),
    "Distance": (
        Control("scale", "menu"),
        Control("metric", "menu"),
        Control("reduce", "box"),
        Control("missing", "menu", placeholder="Drop them"),
    ),
    "Lens and cover": (
        Control("lens", "menu", lens=1, placeholder="None"),
        Control("intervals", "box", lens=1),
        Control("overlap", "box", lens=1, unit=100),
        Control("cover", "menu"),
        *(Control(name, "box") for name in ("lens_min", "lens_max")),
        *(Control(name, "box") for name in ("sigma", "exponent", "neighbors")),
    ),
    "Nodes and edges": (
        Control("clusterer", "menu"),
        *(Control(name, "box") for name in ("min_samples", "bins", "landmarks", "max_dim")),
        Control("keep_noise", "menu", placeholder="Drop them"),
        Control("min_size", "box"),
        Control("min_weight", "box"),
        Control("merge", "menu"),
        Control("seed", "box"),
    ),
    "Picture": (
        Control("labels", "menu", placeholder="Saved groups"),
        Control("aggregate", "menu"),
        Control("pies", "menu", placeholder="As amounts"),
        Control("layout", "menu"),
        Control("axes", "several"),
        Control("embedding", "menu", placeholder="A projection"),
        Control("overlay", "menu"),
        Control("image", "box"),
        Control("arrows", "menu"),
    ),
}
CONTROLS = (*MAIN, *(control for section in FOLDED.values() for control in section))
_MARKS = "Ticks mark where the number of components or loops changes"
# A logarithmic slider's step, in powers of ten. Values of three digits can tell its steps apart.
LOG_STEP = 0.005


def side_bar() -> html.Aside:
    sections = [
        html.Details([html.Summary(title), *map(_field, controls)], className="fold")
        for title, controls in FOLDED.items()
    ]
    described = {
        "controls": [asdict(control) | {"id": control.id} for control in CONTROLS],
        "besideColumns": BESIDE_COLUMNS,
    }
    return html.Aside(
        [
            html.P(id=Id.ABOUT, className="help"),
            *map(_field, MAIN),
            *sections,
            html.Details(id=Id.NOTES, className="fold", hidden=True),
            dcc.Store(id=Id.CONTROLS, data=described),
        ],
        **attributes(aria_label="Settings"),
    )


def _field(control: Control) -> html.Div:
    text = LABELS[control.name]
    text = f"Second {text.lower()}" if control.lens else text
    label = html.Label(text, htmlFor=control.part("input"), id=control.part("label"))
    description = Settings.model_fields[control.name].description
    line = html.P(description, id=control.part("help"), className="help")
    reason = html.P(id=control.part("reason"), className="help reason")
    body: list[Any]
    if control.kind.endswith("slider"):
        body = [html.Div([label, _auto(control), _box(control)], className="row"), _slider(control)]
    else:
        body = [label, _box(control) if control.kind == "box" else _menu(control)]
    return html.Div(
        [*body, line, reason],
        id=control.id,
        className="field",
        role="group",
        hidden=control.name == "ball_radius",
        **attributes(aria_labelledby=control.part("label")),
    )


def _auto(control: Control) -> html.Button:
    names = (control.name, "min_samples") if control.name == "radius" else (control.name,)
    title = f"Choose the {LABELS[control.name].lower()} from the data"
    return action("Auto", {"change": dict.fromkeys(names)}, "link", title=title)


def _box(control: Control) -> dcc.Input:
    return dcc.Input(
        id=control.part("input"), type="text", debounce=True, placeholder=control.placeholder
    )


def _slider(control: Control) -> html.Div:
    slider = dcc.Slider(
        id=control.part("slider"),
        min=0,
        max=1,
        step=LOG_STEP if control.kind == "log-slider" else 1,
        marks=None,
        updatemode="drag",
        allow_direct_input=False,
    )
    return html.Div(
        [slider, html.Div(id=control.part("marks"), className="marks")],
        className="track",
        title=_MARKS if control.kind == "log-slider" else None,
    )


def _menu(control: Control) -> html.Div | dcc.Dropdown:
    values = VALUES.get(control.name, {})
    options: Any = [{"value": value, "label": label} for value, label in values.items()]
    if control.kind == "buttons":
        buttons = [
            action(label, {"change": {control.name: value}}, id=control.part(value))
            for value, label in values.items()
        ]
        return html.Div(buttons, className="segments")
    return dcc.Dropdown(
        options,
        id=control.part("input"),
        multi=control.kind == "several",
        debounce=control.kind == "several",
        clearable=control.kind == "several" or control.name in ("lens", "color"),
        searchable=not values,
        placeholder=control.placeholder,
        maxHeight=320,
        # Only a margin parts the count from the last value, so as text the two would be one word.
        labels={"selected_count": " {num_selected} selected"},
    )
