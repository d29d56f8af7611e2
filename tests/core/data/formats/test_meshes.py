import os
import struct
from threading import Thread

import networkx as nx
import pytest

import mapperlab as ml
from mapperlab.core.base.errors import LimitError, TableError
from mapperlab.core.data.examples.shapes import torus_mesh
from mapperlab.core.service.view import open_view
from support.tables import as_lines
from support.workspaces import add_table, workspace_in

# A pyramid on a square, and a vertex that no face uses.
VERTICES = [[0, 0, 0], [1, 0, 0], [1, 1, 0], [0, 1, 0], [0.5, 0.5, 64], [2, 2, 2]]
FACES = [[0, 1, 4], [0, 1, 2, 3], [1, 2, 4]]
TRIANGLES = [[0, 1, 4], [0, 1, 2], [0, 2, 3], [1, 2, 4]]


def off(vertices=VERTICES, faces=FACES):
    rows = [[len(vertices), len(faces), 0], *vertices, *([len(f), *f] for f in faces)]
    return ("OFF\n" + as_lines(rows, " ")).encode()


def obj(materials="none.mtl"):
    faces = "usemtl a\nf 1/1/1 2/2/1 5/1/1\nusemtl b\nf 1//1 2//1 \\\n3//1 4//1\nf -5 -4 -2 # z\n"
    vertices = as_lines((["v", *vertex] for vertex in VERTICES), " ")
    return f"mtllib {materials}\n{vertices}vt 0 0\nvt 1 1\nvn 0 0 1\n{faces}".encode()


def ply(layout="ascii", texture="none.png"):
    header = (
        f"ply\nformat {layout} 1.0\ncomment TextureFile {texture}\nelement vertex 6\n"
        "property float x\nproperty float32 y\nproperty double z\nproperty uchar red\n"
        "element face 3\nproperty list uchar int vertex_indices\nproperty short group\nend_header\n"
    )
    rows = [("ffdB", [*vertex, 10 * n]) for n, vertex in enumerate(VERTICES)]
    rows += [(f"B{len(face)}ih", [len(face), *face, 7]) for face in FACES]
    if layout == "ascii":
        return (header + as_lines((row for _, row in rows), " ")).encode()
    order = "<" if "little" in layout else ">"
    return header.encode() + b"".join(struct.pack(order + types, *row) for types, row in rows)


@pytest.mark.parametrize(
    "content",
    [off(), obj(), ply(), ply("binary_little_endian"), ply("binary_big_endian")],
    ids=["OFF", "OBJ", "PLY", "little-endian", "big-endian"],
)
def test_vertices_keep_their_order_and_polygons_become_triangles(read, content):
    table = read(content)
    points = ml.pipeline(table).points
    assert (points.columns, points.coordinates.tolist()) == (("x", "y", "z"), VERTICES)
    assert table.mesh.tolist() == TRIANGLES


def test_other_properties_annotate(read):
    assert read(ply("binary_big_endian")).cells("red") == [0, 10, 20, 30, 40, 50]


@pytest.mark.parametrize(
    ("text", "rows"),
    [
        ("nOFF\n4 2 0 0\n1 2 3 4\n5 6 7 8\n", [[1, 2, 3, 4], [5, 6, 7, 8]]),
        ("OFF\n2 0 0\n1 2 3 4\n5 6 7 8\n", [[1, 2, 3, 4], [5, 6, 7, 8]]),
        ("OFF\n2 0 0\n1 2\n5 6\n", [[1, 2], [5, 6]]),
        ("COFF\n2 0 0\n1 2 3 255 0 0 255\n5 6 7 0 0 0 255\n", [[1, 2, 3], [5, 6, 7]]),
        ("4OFF\n2 0 0\n2 4 6 2\n5 6 7 1\n", [[1, 2, 3], [5, 6, 7]]),
    ],
)
def test_point_clouds(read, text, rows):
    table = read(text)
    assert (table.values.tolist(), table.mesh) == (rows, None)


@pytest.mark.parametrize(
    ("content", "error", "cause"),
    [
        (off()[:-9], TableError, "announces 6 vertices and 3 faces"),
        (off()[:-3], TableError, "a face has fewer vertices"),
        (off(faces=[[0, 1, 6]]), TableError, "a vertex that is not among the 6"),
        (obj() + b"f 0 1 2\n", TableError, "a vertex that is not among the 6"),
        (obj() + b"v 1 2\n", TableError, "vertex 7 has fewer than 3 coordinates"),
        (ply()[:-6], TableError, "ends before its last vertex or face"),
        (ply("binary_big_endian")[:-6], TableError, "ends before its last vertex or face"),
        (b"OFF\n90000000 0 0\n1 2 3\n", LimitError, "10,000,000 rows"),
        (ply().replace(b"vertex 6", b"vertex 90000000"), LimitError, "10,000,000 rows"),
    ],
    ids=range(9),
)
def test_refusals(read, content, error, cause):
    with pytest.raises(error, match=cause):
        read(content)


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="needs named pipes")
def test_materials_and_textures_are_never_opened(read, tmp_path):
    os.mkfifo(pipe := tmp_path / "pipe")
    # The writer waits until someone opens the pipe.
    writer = Thread(target=pipe.write_text, args=("newmtl a\n",), daemon=True)
    writer.start()
    for content in (obj(pipe), ply(texture=pipe), obj(pipe.name), ply(texture=pipe.name)):
        assert read(content).mesh.tolist() == TRIANGLES
    assert writer.is_alive()
    assert pipe.read_text() == "newmtl a\n"


def test_an_uploaded_surface_has_its_exact_reeb_graph(tmp_path):
    vertices, triangles = torus_mesh(20, 8)
    upload = add_table(workspace_in(tmp_path), off(vertices.tolist(), triangles.tolist()))
    shown = open_view(workspace_in(tmp_path), f"data={upload.id}&method=reeb&lens=x").pipeline
    assert shown.is_exact
    assert (shown.graph.components, shown.graph.loops) == (1, 1)


@pytest.mark.parametrize("method", ["mapper", "reeb"])
def test_a_human_has_a_head_and_four_limbs(shared_data, method):
    graph = ml.pipeline(shared_data / "formats/human.off", method=method).graph
    assert (graph.components, graph.loops) == (1, 0)
    # The exact graph also has twigs, such as fingers.
    tree = nx.Graph(graph.edges.tolist())
    while twigs := [n for n, degree in tree.degree if degree == 1 and len(graph.nodes[n]) < 100]:
        tree.remove_nodes_from(twigs)
    assert sum(degree == 1 for _, degree in tree.degree) == 5
