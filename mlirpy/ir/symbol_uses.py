"""Who mentions a symbol? A mention is any `@name` in an op's attributes, however deep.

A mention is looked up in the nearest table round the op. One in a table's own attributes may also
mean a symbol of that table.
"""

from __future__ import annotations

from collections.abc import Iterator

from mlirpy.ir.attributes import StringAttr, SymbolRefAttr
from mlirpy.ir.errors import EditError, require
from mlirpy.ir.operation import Operation
from mlirpy.ir.symbols import SymbolResolver, SymbolTable, symbol_name
from mlirpy.ir.terms import Term


def mentions(op: Operation) -> Iterator[SymbolRefAttr]:
    for attribute in (*op.properties.values(), *op.attributes.values()):
        yield from (term for term in attribute.subterms() if isinstance(term, SymbolRefAttr))


def path_of(user: Operation, mention: SymbolRefAttr, symbols: SymbolResolver) -> list[Operation]:
    """The symbol that each name of `@a::@b` means, as far as they exist."""
    own = symbols.table(user).get(mention.name)
    path = [own or symbols.resolve(user, mention.name)]
    for name in mention.nested:
        path.append(symbols.table(path[-1]).get(name))
    return [symbol for symbol in path if symbol is not None]


def symbol_users(symbol: Operation) -> list[Operation]:
    """The ops that mention a function, global or other symbol."""
    require(symbol, Operation, 'an op, such as `module["f"]`')
    *_, root = (symbol, *symbol.ancestors())
    symbols = SymbolResolver()
    return [
        op
        for op in root.walk()
        if any(symbol in path_of(op, mention, symbols) for mention in mentions(op))
    ]


def rename_symbol(symbol: Operation, name: str) -> None:
    """Rename a symbol and every mention of it. Refused if its table has that name already."""
    require(symbol, Operation, 'an op, such as `module["f"]`')
    require(name, str, "the new name")
    old, table = symbol_name(symbol), symbol.parent_op
    if old is None:
        raise EditError(f"this `{symbol.op_name}` defines no symbol", symbol.location)
    if isinstance(table, SymbolTable) and table.lookup(name) not in (None, symbol):
        raise EditError(f"cannot rename `@{old}`: there is a `@{name}` already", symbol.location)
    symbols = SymbolResolver()
    for user in symbol_users(symbol):

        def renamed(term: Term, user: Operation = user) -> Term:
            if not isinstance(term, SymbolRefAttr):
                return term
            names, path = [term.name, *term.nested], path_of(user, term, symbols)
            if symbol in path:
                names[path.index(symbol)] = name
            return SymbolRefAttr(names[0], tuple(names[1:]))

        for entries in (user.properties, user.attributes):
            entries.update({key: value.rewrite(renamed) for key, value in entries.items()})
    holder = symbol.properties if "sym_name" in symbol.properties else symbol.attributes
    holder["sym_name"] = StringAttr(name)
