"""The words of the classic language, and which op each stands for."""

from __future__ import annotations

import re

from mlirpy.ir.operation import Operation

TWINS = {
    **{word: f"arith.{word}" for word in ("addf", "subf", "mulf", "addi", "subi", "muli")},
    **{word: f"arith.{word}" for word in ("cmpi", "select", "constant")},
    **{word: f"memref.{word}" for word in ("alloc", "dealloc", "load", "store")},
    **{word: f"memref.{word}" for word in ("dma_start", "dma_wait")},
    **{word: f"func.{word}" for word in ("call", "call_indirect", "return")},
    "affine_apply": "affine.apply",
    "for": "affine.for",
    "if": "affine.if",
    "br": "cf.br",
    "cond_br": "cf.cond_br",
    "extract_element": "tensor.extract",
    "memref_cast": "memref.cast",
    "tensor_cast": "tensor.cast",
}
"""The modern op that a classic one is, where it is one op."""

OTHER_SPELLINGS = {"shape_cast": "tensor_cast", "affine.apply": "affine_apply"}

OWN_ATTRIBUTES = {
    "cmpi": ("predicate",),
    "constant": ("value",),
    "affine_apply": ("map",),
    "dim": ("index",),
    "call": ("callee",),
    "for": ("lowerBoundMap", "upperBoundMap", "step"),
    "if": ("condition",),
}
"""The attributes that are part of an op's meaning. In classic, all others are mere notes."""

PREDICATES = ("eq", "ne", "slt", "sle", "sgt", "sge", "ult", "ule", "ugt", "uge")

BARE_NAME = re.compile(r"[A-Za-z_][A-Za-z0-9_$.]*")
FUNCTION_NAME = re.compile(r"[A-Za-z][A-Za-z0-9_]*")
FREE_NAME = re.compile(
    r"(?!(?:i[0-9]+|attributes|bf16|br|ceildiv|cfgfunc|cond_br|dense|else|extfunc|f16|f32|f64|false"
    r"|floordiv|for|if|index|max|memref|min|mlfunc|mod|opaque|return|size|sparse|splat|step|tensor"
    r"|to|true|vector|tf_(?:control|resource|variant|complex64|complex128|string|f32ref))\Z)"
    + BARE_NAME.pattern
)
"""A name that is no keyword, and so may be a block's label or an affine variable."""

WORDS = {twin: word for word, twin in TWINS.items()} | {
    "func.constant": "constant",
    **{f"classic.{word}": word for word in ("constant", "dim", "affine_apply", "extract_element")},
}
"""The classic word for each op that has one, by the op's name."""


def word_of(op: Operation) -> str | None:
    """None for an unknown op, and for one that the classic language lacks."""
    return WORDS.get(op.op_name) if op.is_registered else None
