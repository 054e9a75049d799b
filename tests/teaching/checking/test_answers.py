import ast

import pytest

from cbirlib.teaching import build
from cbirlib.teaching.catalogue import find_lessons
from cbirlib.teaching.checking.answers import find_answers, get_code_sources

BLANK = 'def f():\n    """Doc."""\n    raise NotImplementedError'


@pytest.mark.parametrize(
    "sources",
    [
        ["def f(): return 0", "def f(): return 7", BLANK, "def f(): pass", "def f(:"],
        ["def f(): return 7", "f = [1, 2]"],
        ["%%time\ndef f(): return 7"],
        ["%matplotlib inline\n!ls\ndef f(): return 7"],
        ["if True:\n    def f(): return 7"],
        [BLANK, "f = lambda: 7"],
        [BLANK, "def mine(): return 7", "f = mine"],
        ["table = {}", "for i in range(8): table[i] = i", "def f(): return table[7]"],
        ["t = []\ndef fill(): t.append(7)", "fill()", "def f(): return t[0]"],
        ["def start():\n global n\n n = 7", "start()", "def f(): return n"],
        ["n = 3", "n += 4", "def f(x=n): return x"],
        ["from math import *", "class A:\n n = isqrt(49)", "def f(): return A.n"],
        ["assert_positive(len(1 / 0))", "def f(): return len(range(7))"],
        ["x = 1 / 0", "def f():\n x = 7\n return x\nprint(f(), 1 / 0)"],
        ["    def f():\n        return 7"],
    ],
    ids=lambda sources: "|".join(sources)[-40:],
)
def test_selected_statements_define_the_answer(sources):
    namespace = {}
    for statement in find_answers(sources, ["f"])["f"].programs[0]:
        exec(ast.unparse(statement.node), namespace)
    assert namespace["f"]() == 7


def test_blank_broken_and_absent_answers_differ():
    answers = find_answers([BLANK, "def g(:", "x = " + "(" * 5000], ["f", "g", "h"])
    assert not answers["f"].programs and not answers["f"].syntax_error
    assert answers["g"].syntax_error and "h" not in answers


@pytest.mark.parametrize("lesson", find_lessons(), ids=lambda lesson: lesson.name)
def test_solutions_depend_on_no_computed_cell(lesson):
    sources = get_code_sources(build.read_source(lesson.source))
    for name, answer in find_answers(sources, lesson.function_names).items():
        statements = [s for s in answer.programs[0] if not s.is_import and not s.is_function]
        assert [ast.unparse(statement.node) for statement in statements] == [], name
