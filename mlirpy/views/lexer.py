"""A Pygments lexer for both syntaxes. Only Pygments imports it, through an entry point."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from pygments.lexer import Lexer
from pygments.token import Comment, Keyword, Name, Number, Punctuation, String, Whitespace

from mlirpy.views.tokens import tokens

_TYPES = {
    "comment": Comment.Single,
    "string": String.Double,
    "value": Name.Variable,
    "label": Name.Label,
    "symbol": Name.Function,
    "alias": Name.Constant,
    "type": Keyword.Type,
    "number": Number,
    "keyword": Keyword,
    "op": Name.Builtin,
    "word": Name,
    "space": Whitespace,
    "punctuation": Punctuation,
}


class MlirLexer(Lexer):  # type: ignore[misc]
    """MLIR, modern or classic."""

    name = "MLIR"
    url = "https://mlir.llvm.org/docs/LangRef/"
    aliases = ["mlir", "mlir-classic", "mlirpy"]
    filenames = ["*.mlir"]
    mimetypes = ["text/x-mlir"]

    def get_tokens_unprocessed(self, text: str) -> Iterator[tuple[int, Any, str]]:
        offset = 0
        for kind, token in tokens(text):
            yield offset, _TYPES[kind], token
            offset += len(token)
