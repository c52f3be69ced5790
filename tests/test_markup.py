import random
import subprocess
import sys

import pytest

from edukmeans import markup
from edukmeans.words import plain_markdown


def test_it_needs_nothing_that_pyodide_lacks():
    code = (
        "import sys; from edukmeans import markup;"
        "markup.from_markdown('$x$\\n```python\\nx\\n```\\n```c\\nx\\n```'); print(*sys.modules)"
    )
    loaded = set(subprocess.check_output([sys.executable, "-c", code], text=True).split())
    assert not loaded & {
        "matplotlib",
        "PIL",
        "pandas",
        "ipywidgets",
        "IPython",
        "jinja2",
        "markupsafe",
    }
    lexers = {name for name in loaded if name.startswith("pygments.lexers.")}
    assert lexers == {"pygments.lexers.python", "pygments.lexers._mapping"}


def test_html_in_text_code_and_formulas_stays_text():
    page = markup.from_markdown("<b>a</b> $\\text{<i>b</i>}$\n\n```\n<u>d</u>\n```")
    assert not any(tag in page for tag in ("<b>", "<i>", "<u>"))
    assert "&lt;b&gt;a" in page and "&lt;u&gt;d" in page


def test_a_functions_name_is_parted_from_its_argument_but_not_from_a_bracket():
    (paragraph,) = markup.parse(r"$2 \log p + \exp(x)$")
    spaces = {node.text: node.get("rspace") for node in paragraph.iter("mo") if node.get("lspace")}
    assert spaces == {"log": "0.167em", "exp": "0"}


def test_bold_may_begin_and_end_beside_chinese_punctuation():
    (paragraph,) = markup.parse("**注意：**初始值，**k均值（k-means）**算法，是**“硬”分配**的")
    bold = [node.text for node in paragraph.iter("strong")]
    assert bold == ["注意：", "k均值（k-means）", "“硬”分配"]


def test_a_comment_is_dropped_unless_it_is_code_or_escaped():
    page = markup.from_markdown(
        f"a <!-- secret\n\n$$ -->b `<!-- c -->` {plain_markdown('<!--d-->')}"
    )
    assert page.strip() == "<p>a b <code>&lt;!-- c --&gt;</code> &lt;!--d--&gt;</p>"


@pytest.mark.parametrize("seed", range(20))
def test_escaped_text_stays_text(seed):
    signs = [*r"\[]()$`*_~|<>&a ", r"\begin{align}", "$$", "**", "<!--", "-->", r"\def"]
    text = "a" + "".join(random.Random(seed).choices(signs, k=60)) + "a"
    (paragraph,) = markup.parse(plain_markdown(text))
    assert paragraph.text == text
