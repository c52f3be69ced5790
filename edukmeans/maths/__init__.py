"""TeX in Markdown: find each formula, respell it for latex2mathml, and check its MathML."""
