"""`mlirpy opt`."""

import pytest

from mlirpy.cli import main

TEXT = """func.func @f(%a: i32) -> i32 {
  %x = arith.muli %a, %a : i32
  %y = arith.muli %a, %a : i32
  %z = arith.subi %x, %y : i32
  return %z : i32
}
"""


@pytest.fixture(autouse=True)
def in_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "a.mlir").write_text(TEXT)


@pytest.mark.parametrize(
    "flags",
    [
        "-p cse,canonicalize",
        "-p cse -p canonicalize{max-iterations=5}",
        "--cse --canonicalize=max-iterations=5",
        "-cse -canonicalize -allow-unregistered-dialect",
        "--pass-pipeline=builtin.module(func.func(cse,canonicalize))",
        "-pass-pipeline builtin.module(cse,canonicalize)",
    ],
)
def test_each_way_to_name_passes(flags, capsys):
    assert main(["opt", *flags.split(), "a.mlir"]) == 0
    assert capsys.readouterr().out.splitlines()[1:3] == [
        "  %z = arith.constant 0 : i32",
        "  return %z : i32",
    ]


def test_stages_and_times_go_to_standard_error(capsys, tmp_path):
    flags = ["--mlir-print-ir-after-all", "--timing", "-o", "b.mlir"]
    assert main(["opt", "a.mlir", "-p", "cse,dce", *flags]) == 0
    out, err = capsys.readouterr()
    assert out == ""
    assert err.count((tmp_path / "b.mlir").read_text()) == 2
    assert [line.split()[0] for line in err.splitlines()[-3:]] == ["cse", "dce", "total"]


def test_a_misspelt_pass_is_a_bad_call(capsys):
    assert main(["opt", "a.mlir", "--canonicalise"]) == 2
    assert "did you mean `canonicalize`" in capsys.readouterr().err


def test_bad_ir_leaves_the_output_file_alone(tmp_path):
    (tmp_path / "bad.mlir").write_text("func.func")
    assert main(["opt", "bad.mlir", "--cse", "-o", "a.mlir"]) == 1
    assert (tmp_path / "a.mlir").read_text() == TEXT


def test_the_list_shows_options_and_defaults(capsys):
    assert main(["opt", "--list-passes"]) == 0
    assert "\nconvert-scf-to-cf{structured=false}\n" in capsys.readouterr().out
