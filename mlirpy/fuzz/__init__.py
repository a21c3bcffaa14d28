"""Transformations that keep a program's behaviour, and the testing of passes with them.

Start with `protocol`. The kinds are in `values`, `blocks`, `selections`, `dead_code` and `returns`.
`checking` has `check_pass`, which draws on `programs` and `reducing`.
"""

from mlirpy.fuzz.blocks import (
    AddPreheader,
    LowerToFlow,
    PermuteBlocks,
    RouteThroughMerge,
    SplitBlock,
)
from mlirpy.fuzz.checking.campaign import FuzzerError, check_pass
from mlirpy.fuzz.checking.reports import Counterexample, Report
from mlirpy.fuzz.checking.subjects import Command
from mlirpy.fuzz.context import Context, OverflowNames
from mlirpy.fuzz.dead_code import (
    AddDeadBlock,
    AddDeadBreak,
    AddDeadCode,
    AddDeadContinue,
    AddDeadReturn,
)
from mlirpy.fuzz.encoding import Fresh
from mlirpy.fuzz.merging import merge_returns
from mlirpy.fuzz.protocol import Transformation
from mlirpy.fuzz.refusals import NotApplicable, Verdict
from mlirpy.fuzz.returns import MergeFunctionReturns, MergeInfo, UnifyReturns
from mlirpy.fuzz.saved import SavedList
from mlirpy.fuzz.selections import SwapBranch, WrapInSelection
from mlirpy.fuzz.shrinking import shrink
from mlirpy.fuzz.values import AddConstant, AddSynonym, ObfuscateConstant, ReplaceWithSynonym
from mlirpy.fuzz.variants import Variant, fuzz, replay

__all__ = [
    "AddConstant",
    "AddDeadBlock",
    "AddDeadBreak",
    "AddDeadCode",
    "AddDeadContinue",
    "AddDeadReturn",
    "AddPreheader",
    "AddSynonym",
    "Command",
    "Context",
    "Counterexample",
    "Fresh",
    "FuzzerError",
    "LowerToFlow",
    "MergeFunctionReturns",
    "MergeInfo",
    "NotApplicable",
    "ObfuscateConstant",
    "OverflowNames",
    "PermuteBlocks",
    "ReplaceWithSynonym",
    "Report",
    "RouteThroughMerge",
    "SavedList",
    "SplitBlock",
    "SwapBranch",
    "Transformation",
    "UnifyReturns",
    "Variant",
    "Verdict",
    "WrapInSelection",
    "check_pass",
    "fuzz",
    "merge_returns",
    "replay",
    "shrink",
]
