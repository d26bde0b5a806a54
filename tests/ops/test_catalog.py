import pkgutil

from gateway import ops
from gateway.ops.catalog import OPERATIONS


def test_each_module_is_one_listed_operation_named_by_its_id():
    modules = {module.name for module in pkgutil.iter_modules(ops.__path__)}
    assert modules - {"call", "catalog", "operation"} == set(OPERATIONS)
    assert [operation.id for operation in OPERATIONS.values()] == list(OPERATIONS)


def test_no_two_operations_share_a_route():
    assert len({(op.method, op.path) for op in OPERATIONS.values()}) == len(OPERATIONS)
