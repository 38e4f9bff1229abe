"""The table of panels. Each is a function that draws into an ImGui window which the layout has begun."""

from collections.abc import Callable
from typing import Literal, NamedTuple

from ...lab.lab import Lab
from . import contacts, gallery, help, limit_curve, navigator, plots, robot, rules, scene, scope, shaker, sweep

Dock = Literal["right", "lower right", "left", "bottom", "floating"]


class Panel(NamedTuple):
    title: str
    dock: Dock  # panels at one dock are its tabs; a dock with none open takes no room
    draw: Callable[[Lab], None]
    wanted: Callable[[Lab], bool] = lambda lab: True  # whether it is open, until the user decides
    in_front: Callable[[Lab], bool] = lambda lab: False  # whether its tab comes forward when a scene opens


def _has_rules(lab: Lab) -> bool:
    return len(lab.sim.project.rules.types) > 1


def _has_robot(lab: Lab) -> bool:
    return bool(lab.scene.robots)


def _has_robot_without_rules(lab: Lab) -> bool:
    return _has_robot(lab) and not _has_rules(lab)


PANELS = (
    Panel("Contacts", "right", contacts.draw, in_front=_has_rules),
    Panel("Scene", "right", scene.draw, in_front=lambda lab: not _has_rules(lab)),
    Panel("Robot", "right", robot.draw, wanted=_has_robot, in_front=_has_robot_without_rules),
    Panel("Rules", "right", rules.draw, wanted=lambda lab: False),
    Panel("Plots", "bottom", plots.draw, wanted=lambda lab: False),
    Panel("Shaker", "right", shaker.draw, wanted=shaker.has_plate, in_front=shaker.has_plate),
    Panel("Sweep", "right", sweep.draw),
    Panel("Cycles", "bottom", scope.draw, wanted=scope.wanted),
    Panel("Navigator", "lower right", navigator.draw),
    Panel("Limit curve", "lower right", limit_curve.draw, wanted=limit_curve.is_useful, in_front=limit_curve.is_useful),
    Panel("Gallery", "floating", gallery.draw, wanted=lambda lab: False),
    Panel("Keys", "floating", help.draw, wanted=lambda lab: False),
)


def is_open(lab: Lab, panel: Panel) -> bool:
    if lab.presenting and panel.dock != "floating":
        return False
    return lab.panels[panel.title] if panel.title in lab.panels else panel.wanted(lab)
