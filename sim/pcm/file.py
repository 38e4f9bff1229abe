"""A `.pcm` file with its edits. Every edit is made to the text, which is then read again, so a save cannot differ."""

import math
import numbers
import re
import sys
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from ..base.errors import InputError, Problem
from ..base.names import Names, check_name, shown
from ..base.text import Splice, Text, folded
from ..expressions.parser import evaluate, number_text
from . import editing
from .resolve import READY_MADE, Models, Resolved, SceneNames, find_parameter, resolve
from .rules import ContactType, Rules
from .syntax import KEYWORDS, PcmFile, RuleKind, RuleStatement, TypeStatement, parse_pcm


@dataclass(frozen=True, eq=False)
class RulesFile:
    source: PcmFile  # before any edit
    parsed: PcmFile
    resolved: Resolved
    models: Models
    scene: SceneNames | None

    @staticmethod
    def read(text: Text, models: Models, scene: SceneNames | None) -> "RulesFile":
        """Errors are left in `resolved`."""
        parsed = parse_pcm(text)
        return RulesFile(parsed, parsed, resolve(parsed, models, scene), models, scene)

    @property
    def text(self) -> Text:
        return self.parsed.text

    @property
    def rules(self) -> Rules:
        return self.resolved.rules

    @cached_property
    def type_names(self) -> Names:
        return Names("contact type", (contact.name for contact in self.rules.types))

    def contact_type(self, name: str) -> ContactType:
        exact = self.type_names.find(name)
        return next(contact for contact in self.rules.types if contact.name == exact)

    def parameter(self, parts: list[str]) -> tuple[ContactType, str]:
        """What a path such as `Claw.Angle` or `pcm.Claw.Angle` names."""
        if len(parts) > 2 and parts[0].lower() == "pcm":
            parts = parts[1:]
        if len(parts) != 2:
            raise InputError(f"{shown('.'.join(parts))} should be a contact type and a parameter, as in Claw.Angle")
        contact = self.contact_type(parts[0])
        return contact, find_parameter(contact.model, parts[1])

    def for_scene(self, scene: SceneNames | None) -> "RulesFile":
        return replace(self, scene=scene)._checked(self.parsed)

    def _checked(self, parsed: PcmFile) -> "RulesFile":
        """An error is the edit's fault, so it has no file or line."""
        resolved = resolve(parsed, self.models, self.scene)
        if resolved.errors:
            raise InputError(resolved.errors[0].cause, more=(Problem(each.cause) for each in resolved.errors[1:]))
        return replace(self, parsed=parsed, resolved=resolved)

    def _spliced(self, splices: Iterable[Splice]) -> "RulesFile":
        return self._checked(parse_pcm(self.text.spliced(splices)))

    def _definition(self, name: str) -> TypeStatement:
        exact = self.type_names.find(name)
        for statement in self.parsed.types:
            if statement.name.text == exact:
                return statement
        raise InputError(f"{exact} is built in, so it cannot be changed; add a contact type of your own")

    def _users(self, statement: TypeStatement) -> list[RuleStatement]:
        pairs = zip(self.parsed.rules, self.rules.rules, strict=True)
        return [written for written, rule in pairs if self.rules.types[rule.type].name == statement.name.text]

    def _check_new(self, name: str, replacing: str | None = None) -> None:
        check_name(name)
        for other in (*READY_MADE, *(contact.name for contact in self.rules.types)):
            if other != replacing and folded(other) == folded(name):
                raise InputError(f"there is already a contact type named {shown(other)}")

    def with_value(self, contact: ContactType, parameter: str, value: Any) -> "RulesFile":
        """None goes back to the model's default, and so does NaN for an optional parameter."""
        statement = self._definition(contact.name)
        present = editing.assignment_of(statement, parameter)
        source = next((each for each in self.source.types if each.name.text == contact.name), None)
        saved = source and editing.assignment_of(source, parameter)
        default = contact.model.parameters[parameter].default
        try:
            if isinstance(value, str):
                evaluate(value)
                text = re.sub(r"\s", " ", value).strip()
            elif value is None or (value != value and math.isnan(default)):
                return self._spliced(editing.unset_values(self.text, statement, [present] if present else []))
            elif isinstance(value, bool) or not isinstance(value, numbers.Real):
                raise InputError(f"expected a number, not {type(value).__name__}")
            elif value != value or abs(value) > sys.float_info.max:  # type: ignore[operator]
                raise InputError("expected a finite number")
            elif saved and evaluate(saved.value.text) == value:
                text = self.source.text.content[saved.value.start : saved.value.end]
            elif not present and value == default:
                return self
            else:
                like = saved or present
                text = number_text(float(value), like.value.text if like else "")
        except InputError as error:
            raise InputError(f"{contact.name}.{parameter}: {error.cause}") from None
        return self._spliced(editing.set_value(statement, parameter, text))

    def add_type(self, name: str, model: str) -> "RulesFile":
        self._check_new(name)
        new = editing.type_text(name, Names("contact model", self.models).find(model), ())
        return self._spliced(editing.insert(self.parsed, new, self.parsed.types[-1] if self.parsed.types else None))

    def rename_type(self, name: str, new_name: str) -> "RulesFile":
        statement = self._definition(name)
        self._check_new(new_name, replacing=statement.name.text)
        words = [statement.name, *(rule.type for rule in self._users(statement))]
        return self._spliced(splice for word in words for splice in editing.rename(word, new_name))

    def duplicate_type(self, name: str, new_name: str) -> "RulesFile":
        statement = self._definition(name)
        self._check_new(new_name)
        values = ((each.name.text, " ".join(each.value.text.split())) for each in statement.assignments)
        new = editing.type_text(new_name, statement.model.text, values)
        return self._spliced(editing.insert(self.parsed, new, statement))

    def delete_type(self, name: str) -> "RulesFile":
        statement = self._definition(name)
        return self._spliced(editing.remove(self.text, [statement, *self._users(statement)]))

    def change_model(self, name: str, model: str) -> "RulesFile":
        statement = self._definition(name)
        exact = Names("contact model", self.models).find(model)
        known = set(map(folded, self.models[exact].parameters))
        unknown = [each for each in statement.assignments if folded(each.name.text) not in known]
        return self._spliced(
            [*editing.rename(statement.model, exact), *editing.unset_values(self.text, statement, unknown)]
        )

    def _rule(self, index: int) -> RuleStatement:
        if not 0 <= index < len(self.parsed.rules):
            raise InputError(f"there is no rule {index}; the {len(self.parsed.rules)} rules are numbered from 0")
        return self.parsed.rules[index]

    def add_rule(self, kind: RuleKind, left: str, right: str, contact: str) -> "RulesFile":
        for name in (left, right, contact):
            check_name(name)
        new = editing.rule_text(_checked_kind(kind), left, right, contact)
        return self._spliced(editing.insert(self.parsed, new, self.parsed.rules[-1] if self.parsed.rules else None))

    def change_rule(self, index: int, kind: RuleKind | None, names: Iterable[str | None]) -> "RulesFile":
        rule = self._rule(index)
        splices: list[Splice] = []
        if kind is not None and _checked_kind(kind) != rule.kind:
            splices += editing.rename(rule.keyword, KEYWORDS[kind])
        for word, name in zip((rule.left, rule.right, rule.type), names, strict=True):
            if name is not None:
                check_name(name)
                splices += editing.rename(word, name)
        return self._spliced(splices)

    def remove_rule(self, index: int) -> "RulesFile":
        return self._spliced(editing.remove(self.text, [self._rule(index)]))


def _checked_kind(kind: RuleKind) -> RuleKind:
    if kind not in KEYWORDS:
        raise InputError(f"a rule's kind is 'object' or 'surface', not {kind!r}")
    return kind
