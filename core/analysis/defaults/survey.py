"""Small Mapper graphs on a sample, over candidate covers and a grid of radii."""

from dataclasses import dataclass

import numpy as np

from mapperlab.core.analysis.defaults.covers import candidate_counts
from mapperlab.core.analysis.defaults.plateaus import ENOUGH_KEPT, Trial, last_full_step, run_trials
from mapperlab.core.analysis.defaults.radius_grid import RadiusGrid, radius_grid, within_cells
from mapperlab.core.analysis.defaults.sample import distinct_sample
from mapperlab.core.analysis.defaults.transfer import MIN_SAMPLES
from mapperlab.core.base.arrays import Floats
from mapperlab.core.base.settings import GraphSettings
from mapperlab.core.geometry.points.model import Points
from mapperlab.core.geometry.space import premeasured
from mapperlab.core.topology.covers.cells import cover_cells
from mapperlab.core.topology.covers.registry import cover_intervals, is_listed
from mapperlab.core.topology.graph import Graph
from mapperlab.core.topology.methods.mapper import mapper_graph

_ROWS_FOR_NOISE = 60


@dataclass(frozen=True)
class Survey:
    """`settings` hold the `min_samples` that suits the sample."""

    points: Points
    lens: Floats
    settings: GraphSettings
    candidates: list[tuple[int, ...]]
    grid: RadiusGrid

    def run(self, min_samples: int | None = None) -> tuple[list[list[Trial]], int | None]:
        """The trials of each cover, and the last step of full weight: None if no shape shows."""
        covers: list[list[Trial]] = []
        start, decay_from = 0, None
        for counts in self.candidates:
            own = {"intervals": counts, "min_samples": min_samples or self.settings.min_samples}
            covers.append(self._trials(self.settings.updated(own), start, decay_from))
            decay_from = last_full_step(self.grid, covers[0])
            if not any(trial.shape for trial in covers[-1]):
                break
            # Thinner slices never keep the rows at a smaller radius.
            start = next(trial.step for trial in covers[-1] if trial.placed >= ENOUGH_KEPT)
            if not self.grid.many_dimensions:
                # Below this a radius has next to no weight.
                slight = int(np.searchsorted(self.grid.neighbours, self.grid.enough / 4))
                start = max(start, min(slight, covers[-1][-1].step))
        return covers, decay_from

    def _trials(self, settings: GraphSettings, start: int, decay_from: int | None) -> list[Trial]:
        def build(radius: float) -> Graph:
            at_radius = settings.updated({"radius": radius})
            return mapper_graph(self.points, self.lens, at_radius)

        return run_trials(self.grid, build, lambda graph: graph.loops, start, decay_from)


def plan_survey(points: Points, lens: Floats, settings: GraphSettings, size: int) -> Survey:
    few, few_lens = distinct_sample(points, lens, size)
    low, high = np.array([(values.min(), values.max()) for values in lens.T]).T
    rows = MIN_SAMPLES if len(few) >= _ROWS_FOR_NOISE else 1
    if given := settings.min_samples:
        rows = max(round(given * size / len(points)), min(given, MIN_SAMPLES))
    changes = {"clusterer": "dbscan", "min_samples": rows, "min_weight": 1, "merge": False}
    changes["keep_noise"] = False
    # The sample is cut where the whole table will be.
    limits = {"lens_min": tuple(low), "lens_max": tuple(high)} if size < len(points) else {}
    changes |= {name: getattr(settings, name) or limit for name, limit in limits.items()}
    surveyed, grid = settings.updated(changes), radius_grid(few, max(rows, 2))
    few = premeasured(few)
    if settings.intervals or is_listed(settings):
        cells = cover_cells(few_lens, cover_intervals(few_lens, surveyed))
        grid = within_cells(grid, few, cells)
    return Survey(few, few_lens, surveyed, candidate_counts(few_lens, high - low, settings), grid)
