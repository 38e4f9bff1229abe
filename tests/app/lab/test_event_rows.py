"""The rows of the event list."""

from types import SimpleNamespace

from pcmlab.app.lab.event_rows import EventRows


def test_the_event_log_folds_chatter():
    class Events(list):
        def since(self, index):
            return self[index:]

    times = [("A", 0.0), ("A", 1.0), ("A", 1.002), ("B", 1.003), ("A", 1.004), ("A", 2.0)]
    sim, log = SimpleNamespace(restarts=0, events=Events()), EventRows()
    for index, (a, time) in enumerate(times):
        sim.events.append(SimpleNamespace(index=index, time=time, a=a, b="Wall"))
        log.update(sim)
    assert [(row.event.a, row.count) for row in log.rows] == [("A", 1), ("A", 3), ("B", 1), ("A", 1)]
