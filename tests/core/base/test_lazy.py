from concurrent.futures import ThreadPoolExecutor
from threading import Barrier

from mapperlab.core.base.lazy import cached_property


def test_two_objects_compute_at_the_same_time_and_each_only_once():
    meeting = Barrier(2, timeout=20)

    class Stage:
        @cached_property
        def place(self):
            return meeting.wait()

    stages = [Stage(), Stage()]
    with ThreadPoolExecutor(2) as pool:
        places = list(pool.map(lambda stage: stage.place, stages))
    assert sorted(places) == [0, 1]
    assert [stage.place for stage in stages] == places
