import math

import pytest

from pcmlab.sim.base import limits

SURFACES = "".join(f"[surfaces.{name}]\n" for name in ("Toe", "Rock", "Ice", "ice"))
BALL = 'shapes = [{ type = "sphere", radius = 1 }]\n'
BODIES = ("Wall", "Dog.FR_toe", "Dog.FL_toe", "Dog.hip", "pied-à-terre", '100% "odd", #1', "脚")
SCENE = 'pcm = "leg.pcm"\n' + SURFACES + "".join(f"[bodies.'{name}']\n{BALL}" for name in BODIES)
TYPES = "ContactType A = GenericAContact; ContactType B = GenericBContact;\n"


def chosen(project, *pair):
    match = project.rules.match(*pair)
    return project.rules.types[match.type].name, match.order


def test_a_listing_in_the_original_style_loads(files):
    listing = """---Beginning of File---
# A header with a sample: ContactType NAME = Model [{ P = XX }];

ContactType Wide = GenericAContact [{ Angle = 3.14159/2 }];
ContactType Narrow = GenericAContact [{ Angle = 3.14159/4 }];
SurfacePair Toe * Rock -> Wide;
#  a comment between rules
SurfacePair Toe * Ice -> Narrow;

ObjectPair 脚 * Wall -> Wide;
---End of File---
"""
    project = files.open(SCENE, listing)
    assert [(each.name, each.values.get("Angle")) for each in project.rules.types] == [
        ("DefaultContact", None),
        ("Wide", 3.14159 / 2),
        ("Narrow", 3.14159 / 4),
    ]
    assert [rule.line for rule in project.rules.rules] == [6, 8, 10]
    assert not project.warnings


@pytest.mark.parametrize(
    "text",
    [
        "SurfacePair Toe*Rock->A;ContactType A=GenericAContact{Angle=45deg};",
        "contacttype A = genericacontact; SURFACEPAIR toe * ROCK -> a;",
        "ContactType\tA =\n GenericAContact [ {\n angle = pi # a\n / 4, // b\n } ] ;;\nSurfacePair Toe\n*Rock->A;",
        'ContactType “A” = GenericAContact [{}];\u00a0SurfacePair ‘Toe’ × "Rock" → A;',
        "ContactType A = GenericAContact { Angle = \u2212(\u221245°) }; SurfacePair Toe * Rock \u2013> A;",
    ],
)
def test_every_spelling_of_a_file_gives_the_same_rules(files, text):
    project = files.open(SCENE, text)
    assert project.get("A.Angle") == math.pi / 4
    assert chosen(project, "Wall", "Rock", "脚", "Toe") == ("A", -1)
    assert not project.warnings


def test_object_rules_win_over_surface_rules_and_later_over_earlier(files):
    rules = 'ObjectPair "dog.*_toe" * Wall -> B;\nSurfacePair Toe * Rock -> A;\nSurfacePair Ice * Ice -> NoContact;'
    project = files.open(SCENE, TYPES + rules)
    assert chosen(project, "Dog.FL_toe", "Toe", "Wall", "Rock") == ("B", 1)
    assert chosen(project, "Wall", "Rock", "Dog.FR_toe", "Toe") == ("B", -1)
    assert chosen(project, "Dog.hip", "Toe", "Wall", "Rock") == ("A", 1)
    assert chosen(project, "Dog.hip", "Ice", "Wall", "Ice") == ("NoContact", 0)
    assert chosen(project, "Dog.hip", "ice", "Wall", "Ice") == ("DefaultContact", 0)


def test_the_later_of_two_rules_wins_with_a_warning(files):
    project = files.open(SCENE, TYPES + 'ObjectPair "Dog.*" * Wall -> A;\nObjectPair Wall * Dog.hip -> B;')
    assert chosen(project, "Dog.hip", "Toe", "Wall", "Toe") == ("B", -1)
    assert chosen(project, "Dog.FR_toe", "Toe", "Wall", "Toe") == ("A", 1)
    [warning] = project.warnings
    assert warning.line == 3 and "line 2" in warning.cause


def test_names_with_odd_characters_are_read(files):
    project = files.open(SCENE, TYPES + 'ObjectPair pied-a\u0300-terre*"100% \\"odd\\", #1"->A;')
    assert chosen(project, BODIES[4], "Toe", BODIES[5], "Toe") == ("A", 1)


def test_doubtful_statements_give_warnings(files):
    project = files.open(
        SCENE, "ContactType A = GenericAContact { Angle = 45 }  # no end\n\nSurfacePair Toe * Rock -> A"
    )
    assert [(each.line, "';'" in each.cause, "degrees" in each.cause) for each in project.warnings] == [
        (1, True, False),
        (1, False, True),
        (3, True, False),
    ]
    assert len(project.rules.rules) == 1


def test_an_empty_file_has_no_rules(files):
    assert files.open(SCENE, "").rules.rules == ()


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("ContactType C = GenericAContact { Angle = 1,57 };", "decimal comma"),
        ("ContactType C = GenericAContact { Angle = 1, angle = 2 };", "given twice"),
        ("ContactType A = GenericAContact;", "defined twice, first on line 1"),
        ("ContactType C = GenericAKontakt;", "did you mean 'GenericAContact'"),
        ("ContactType C = GenericAContact { Angel = 1 };", "did you mean 'Angle'"),
        ("ContactType C = DefaultContact { Angle = 1 };", "no parameters"),
        ("ContactType C = GenericAContact { Angle = 1/0 };", "division by zero"),
        ("ContactType C = GenericAContact { Angle = -1 };", "negative"),
        ("ContactType C = GenericAContact { Angle = };", "empty"),
        ("ContactType C = GenericAContact { Angle = 1 ;", "'}'"),
        ("ContactType C = Sticky { Angle = 1 Force = 2 };", "','"),
        ("ContactType DefaultContact = GenericAContact;", "cannot be redefined"),
        ("SurfacePair Toe * Rok -> A;", "did you mean 'Rock'"),
        ("SurfacePair Toe * ICE -> A;", "could be 'Ice' or 'ice'"),
        ("SurfacePair Toe * Wall -> A;", "needs an ObjectPair"),
        ('ObjectPair "Cat.*" * Wall -> A;', "no body matches"),
        ("ObjectPair Dog.* * Wall -> A;", "double quotes"),
        ('ObjectPair "Wall * Wall -> A;', "not closed"),
        ("SurfacePair Toe * Rock -> GenericAContact;", "is a model"),
        ("SurfacePair Toe * Rock -> A SurfacePair Toe * Ice -> A;", "';'"),
        ("SurfacPair Toe * Rock -> A;", "did you mean 'SurfacePair'"),
    ],
)
def test_errors_have_a_line_and_a_cause(files, text, cause):
    [problem] = files.problems(SCENE, f"{TYPES}\n{text}\nSurfacePair Rock * Rock -> B;\n")
    assert (problem.file, problem.line) == (str(files.pcm), 3)
    assert cause in problem.cause


def test_all_errors_of_both_files_come_at_once(files):
    rules = "ContactType A = Nope;\nContactType B = ;\nSurfacePair Toe * Mud -> A;\nSurfacePair Toe * Ice -> B;"
    problems = files.problems("titel = 1\n" + SCENE, rules)
    assert [(each.file[-3:], each.line) for each in problems] == [("oml", 1), ("pcm", 1), ("pcm", 2), ("pcm", 3)]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("#" * (limits.PCM_BYTES + 1), "larger than the limit"),
        ("ObjectPair a*b->A;" * (limits.STATEMENTS + 1), "more statements"),
        (f"ContactType {'x' * 5000} = DefaultContact;", "longer than the limit"),
        (
            "".join(f'ObjectPair "{"*" * n}" * Wall -> NoContact;' for n in range(1, 201)) + 'ObjectPair "D*"*Wall->A;',
            "wildcards",
        ),
        ("ContactType C = Sticky {" + "Force = 1," * 1000 + "};", "more parameters"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\0\rIHDR", "not a text file"),
    ],
    ids=range(6),
)
def test_a_file_past_a_limit_is_refused(files, text, cause):
    assert cause in files.problems(SCENE, text)[0].cause
