"""Builds the World's bodies, joints, trees and drives from a scene."""

import math

import numpy as np

from ...base.errors import InputError
from ...dynamics import parts
from ...dynamics.world import Instruction, World
from ...expressions.bytecode import ZERO, Formula
from ...native import Table
from ...scene import description
from ...scene.description import AXES, Scene, Servo, Shaker, Vibration
from ...spatial.vectors import Quat, Vec3, compose, inverse, rotate
from .forest import Branch, Forest

KINDS = {"hinge": parts.HINGE, "slider": parts.SLIDER, "ball": parts.BALL, "fixed": parts.WELD}
FREEDOMS = {parts.HINGE: 1, parts.SLIDER: 1, parts.BALL: 3, parts.WELD: 0, parts.FLOATING: 6}
GROUND = description.Body("", fixed=True)
TENSOR = [[0, 3, 4], [3, 1, 5], [4, 5, 2]]


class Mechanism:
    """Making one fills in the World."""

    def __init__(self, world: World, scene: Scene, forest: Forest) -> None:
        self.world, self.scene, self.forest = world, scene, forest
        self.bodies = (*scene.bodies, GROUND)
        self.formulas: list[Formula] = []
        self._add_bodies()
        self._add_drives()
        self._add_joints()
        self._add_movers()
        code = [instruction for formula in self.formulas for instruction in formula.code]
        world.code = Table(Instruction, len(code))
        world.code.array[:] = code
        world.formulas = Table.of(int, np.cumsum([0, *(len(formula.code) for formula in self.formulas)]))
        world.stack = Table(float, max((len(formula.code) for formula in self.formulas), default=0))

    def _formulas(self, *formulas: Formula) -> int:
        self.formulas += formulas
        return len(self.formulas) - len(formulas)

    def _add_bodies(self) -> None:
        bodies = self.bodies
        self.world.bodies = Table(parts.Body, len(bodies))
        table = self.world.bodies.array
        table["mover"] = table["link"] = table["carrier"] = -1
        table["mass"], table["com"] = [body.mass for body in bodies], [body.com for body in bodies]
        unlocked = np.array([[axis not in body.lock for axis in AXES] for body in bodies])
        table["slides"], table["turns"] = unlocked[:, :3], unlocked[:, 3:]
        loads = [body.force + body.torque for body in bodies]
        table["load"] = [-1 if load == (ZERO,) * 6 else self._formulas(*load) for load in loads]
        inertia = np.array([body.inertia for body in bodies])[:, TENSOR]
        moments, axes = np.linalg.eigh(inertia)
        root = axes / np.sqrt(np.where(moments > 0, moments, np.inf))[:, None, :]
        table["inertia"][..., :3] = inertia
        table["inverse_root"][..., :3] = root.transpose(0, 2, 1)
        table["inverse_inertia"][..., :3] = root @ root.transpose(0, 2, 1)
        table["round"] = moments[:, 2] - moments[:, 0] <= 1e-14 * moments[:, 2]

    def _add_drives(self) -> None:
        driven = [(index, body) for index, body in enumerate(self.bodies) if body.motion]
        self.world.drives = Table(parts.Drive, len(driven))
        for number, (index, body) in enumerate(driven):
            drive = self.world.drives[number]
            drive.body, drive.start, drive.start_quaternion = index, Vec3(*body.position), Quat(*body.quaternion)
            if isinstance(body.motion, Shaker | Vibration):
                drive.kind = parts.SHAKER if isinstance(body.motion, Shaker) else parts.VIBRATION
            elif body.motion:
                drive.kind, drive.formula = parts.PATH, self._formulas(*body.motion.offsets)
            self.world.bodies[index].carrier = number

    def _frame(self, target: parts.Joint | parts.Link, joint: description.Joint, parent: int, child: int) -> None:
        """Express the joint in the frames of the two bodies."""
        above, below = self.bodies[parent], self.bodies[child]
        to_above, to_below = inverse(Quat(*above.quaternion)), inverse(Quat(*below.quaternion))
        target.kind, target.parent = KINDS[joint.kind], parent
        target.parent_anchor = rotate(to_above, Vec3(*joint.anchor) - Vec3(*above.position))
        target.anchor = rotate(to_below, Vec3(*joint.anchor) - Vec3(*below.position))
        target.axis = rotate(to_above, Vec3(*joint.axis)) * (1.0 if below.name == joint.child else -1.0)
        target.rest = compose(to_above, Quat(*below.quaternion))

    def _add_joints(self) -> None:
        joints = self.scene.joints
        index = {joint.name: number for number, joint in enumerate(joints)}
        self.world.joints = Table(parts.Joint, len(joints))
        for target, joint, (parent, child) in zip(self.world.joints, joints, self.forest.ends, strict=True):
            self._frame(target, joint, parent, child)
            target.child, target.closes_loop, target.mover, target.leader = child, True, -1, -1
            target.start, target.stiffness, target.damping = joint.start, joint.stiffness, joint.damping
            target.low, target.high = joint.range or (-math.inf, math.inf)
            if isinstance(joint.drive, Servo):
                target.drive, target.formula = parts.SERVO, self._formulas(joint.drive.target)
                target.kp, target.kd = joint.drive.kp, joint.drive.kd
            elif joint.drive:
                target.drive, target.formula = parts.MOTOR, self._formulas(joint.drive.speed)
            target.max_force = joint.drive.max_force if joint.drive else math.inf
            if joint.mimic:
                target.leader = index[joint.mimic.joint]
                target.multiplier, target.offset = joint.mimic.multiplier, joint.mimic.offset

    def _add_movers(self) -> None:
        world, trees, lone = self.world, self.forest.trees, self.forest.lone
        world.movers, world.tree_count = Table(parts.Mover, len(trees) + len(lone)), len(trees)
        sizes = [sum(FREEDOMS[self._kind(branch)] for branch in tree) for tree in trees]
        self.history = Table(parts.FreedomState, sum(sizes))
        spans = [self._span(tree) for tree in trees]
        for number, (tree, size, first) in enumerate(zip(trees, sizes, np.cumsum([0, *sizes]), strict=False)):
            mover = world.movers[number]
            mover.links, mover.freedoms = Table(parts.Link, len(tree)), Table(parts.Freedom, size)
            mover.factor, mover.history = Table(float, size * size), self.history[first : first + size]
            self._add_links(number, mover, tree)
        table, bodies = world.movers.array, world.bodies.array
        table["body"] = [tree[0].body for tree in trees] + lone
        table["slot_count"] = [(size + 2) // 3 for size in sizes] + [2] * len(lone)
        table["first_slot"] = np.cumsum(table["slot_count"]) - table["slot_count"]
        bodies["mover"][lone] = np.arange(len(trees), len(table))
        free = bodies["mover"] >= 0
        table["mass"] = np.maximum(np.bincount(bodies["mover"][free], bodies["mass"][free], len(table)), 1e-30)
        for joint, described in zip(world.joints, self.scene.joints, strict=True):
            mover = max(bodies["mover"][joint.child], bodies["mover"][joint.parent])
            joint.span = spans[mover] if mover >= 0 else 1.0
            if joint.leader >= 0 and (joint.closes_loop or world.joints[joint.leader].closes_loop):
                raise InputError(f"the joint {described.name!r} cannot both mimic another and close a loop")

    def _kind(self, branch: Branch) -> int:
        return parts.FLOATING if branch.joint < 0 else KINDS[self.scene.joints[branch.joint].kind]

    def _add_links(self, number: int, mover: parts.Mover, tree: list[Branch]) -> None:
        bodies, first = self.world.bodies, 0
        for index, branch in enumerate(tree):
            link, body, above = mover.links[index], bodies[branch.body], bodies[branch.parent]
            body.mover, body.link, body.carrier = number, index, above.carrier
            link.body, link.parent, link.joint, link.kind = branch.body, branch.parent, branch.joint, parts.FLOATING
            if branch.joint >= 0:
                self._frame(link, self.scene.joints[branch.joint], branch.parent, branch.body)
                joint = self.world.joints[branch.joint]
                joint.closes_loop, joint.mover, joint.freedom = False, number, first
                link.locked = bool(self.bodies[branch.body].lock)
            last = mover.links[above.link].last if index else -1
            link.first, link.end = first, first + FREEDOMS[link.kind]
            for freedom in range(link.first, link.end):
                mover.freedoms[freedom].parent, last = last, freedom
            link.last, first = last, link.end

    def _span(self, tree: list[Branch]) -> float:
        """The tree's radius of gyration about its first joint, or its root's centre of mass."""
        bodies = [self.bodies[branch.body] for branch in tree]
        centers = np.array([list(Vec3(*b.position) + rotate(Quat(*b.quaternion), Vec3(*b.com))) for b in bodies])
        middle = centers[0] if tree[0].joint < 0 else self.scene.joints[tree[0].joint].anchor
        masses = np.array([body.mass for body in bodies])
        moment = masses @ ((centers - middle) ** 2).sum(axis=1) + sum(sum(body.inertia[:3]) for body in bodies) / 2
        return math.sqrt(moment / masses.sum()) if moment > 0 else 1.0
