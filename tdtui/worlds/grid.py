"""A grid world: from its map and rules to the table of outcomes."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from msgspec.structs import replace

from tdtui.arrays import offsets
from tdtui.errors import BadInput
from tdtui.worlds.maps import read_map
from tdtui.worlds.schema import GridFile, Tile
from tdtui.worlds.world import (
    BUMPED,
    FELL,
    GOAL,
    GUST,
    LULL,
    SLIPPED,
    Board,
    Model,
    check_size,
)

MOVES = {
    "up": (-1, 0),
    "right": (0, 1),
    "down": (1, 0),
    "left": (0, -1),
    "up-right": (-1, 1),
    "down-right": (1, 1),
    "down-left": (1, -1),
    "up-left": (-1, -1),
    "stay": (0, 0),
}
MOVE_COUNTS = {"four": 4, "king": 8, "king-stay": 9}
TILES = {
    ".": Tile(),
    "F": Tile(),
    "S": Tile(),
    "#": Tile(then="block"),
    "G": Tile(then="end"),
    "H": Tile(reward=-100, then="end"),
    "C": Tile(reward=-100, then="start"),
}


def tidy(file: GridFile) -> GridFile:
    """The same world with its map checked and written one character a cell."""
    own = {}
    for key, tile in file.tiles.items():
        if len(key) != 1 or key.isspace() or not key.isprintable():
            raise BadInput(f"tiles: {key!r} must be one visible character")
        upper = key.upper()
        both_cases = upper in file.tiles or (key in file.map and upper in file.map)
        own[upper if upper in TILES and not both_cases else key] = tile
    if own.get("S", Tile()).then not in (None, "continue"):
        raise BadInput("tiles: S is where episodes begin, so it cannot have a `then`")
    rows = read_map(file.map, TILES | own)
    if file.wind is not None and len(file.wind) != len(rows[0]):
        raise BadInput(f"wind has {len(file.wind)} entries, but the map has {len(rows[0])} columns")
    return replace(file, map="\n".join(rows), tiles=own)


def grid_parts(file: GridFile) -> dict[str, Any]:
    """The fields of a `World` that a tidy grid file determines."""
    tiles = all_tiles(file)
    rows = file.map.split("\n")
    roles = {key: _role(key, tile, file.step_reward) for key, tile in tiles.items()}
    exits = {key: tile.reward or 0.0 for key, tile in tiles.items() if tile.then == "exit"}
    board = Board(rows, roles, file.wind or (), exits=exits, slip=file.slip)
    moves = tuple(MOVES)[: MOVE_COUNTS[file.moves]]
    actions = [("exit",) if tile in exits else moves for tile in "".join(rows)]
    return {
        "first": offsets(list(map(len, actions))),
        "actions": actions,
        "model": _model(file, board, tiles, moves),
        "board": board,
    }


def all_tiles(file: GridFile) -> dict[str, Tile]:
    """The usual tiles, with what the file changes or adds."""
    tiles = dict(TILES)
    for key, own in file.tiles.items():
        usual = tiles.get(key, Tile())
        reward = usual.reward if own.reward is None else own.reward
        tiles[key] = Tile(reward, own.then or usual.then)
    return tiles


def _role(key: str, tile: Tile, step_reward: float) -> str:
    if tile.then == "end":
        costly = tile.reward is not None and tile.reward < min(0, step_reward)
        return "hole" if key == "H" or (costly and key != "G") else "goal"
    usual = "start" if key == "S" else "floor"
    return {"block": "wall", "start": "cliff", "exit": "exit"}.get(tile.then or "", usual)


def _ways(file: GridFile, board: Board, move: str) -> Iterator[tuple[Any, Any, Any, int]]:
    """Each way in which a move can go: by column, its chance and its shift down and across."""
    down, across = MOVES[move]
    wind = np.array(board.wind or [0] * board.width)
    gusty = (wind != 0) & file.gusts
    slip = 0.0 if move == "stay" else file.slip
    for turn_chance, dy, dx, turn in (
        (1 - slip, down, across, 0),
        (slip / 2, across, -down, SLIPPED),
        (slip / 2, -across, down, SLIPPED),
    ):
        for wind_chance, extra, gust in (
            (np.where(gusty, 1 / 3, 1.0), 0, 0),
            (gusty / 3, -1, LULL),
            (gusty / 3, +1, GUST),
        ):
            if turn_chance and wind_chance.any():
                yield turn_chance * wind_chance, dy - wind - extra * np.sign(wind), dx, turn | gust


def _model(file: GridFile, board: Board, tiles: dict[str, Tile], moves: tuple[str, ...]) -> Model:
    cells = "".join(board.rows)
    role = np.array([board.roles[tile] for tile in cells])
    wall, cliff, goal, hole, exit = (
        role == name for name in ("wall", "cliff", "goal", "hole", "exit")
    )
    own_reward = np.array([tiles[tile].reward for tile in cells], float)  # None becomes NaN
    starts = np.flatnonzero(role == "start")

    # Tables of cell × way, where a move has several ways if it can slip or meet a gust.
    ways = [(a, *way) for a, move in enumerate(moves) for way in _ways(file, board, move)]
    action, chance, down, across, event = (np.array(part) for part in zip(*ways, strict=True))
    chance = np.tile(chance.T, (board.height, 1))
    row = np.arange(board.height)[:, None, None] + down.T
    column = np.arange(board.width)[:, None] + across
    aim = row.clip(0, board.height - 1) * board.width + column.clip(0, board.width - 1)
    aim = aim.reshape(len(cells), -1).astype(np.int32)
    here = np.arange(len(cells), dtype=np.int32)[:, None]
    landing = np.where(wall[aim] | wall[here], here, aim)

    reward = np.where(np.isnan(own_reward) | exit, file.step_reward, own_reward)[landing]
    reward = np.where(wall[aim] & ~np.isnan(own_reward[aim]), own_reward[aim], reward)
    events = (goal * GOAL + (cliff | hole) * FELL).astype(np.int8)[landing] | event.astype(np.int8)
    events[(landing == here) & (action != list(MOVES).index("stay"))] |= BUMPED
    ends = (goal | hole)[landing]

    # From an exit there is one way, which pays the tile's reward and ends the episode.
    pay = np.nan_to_num(own_reward[exit, None])
    chance[exit], landing[exit], reward[exit], ends[exit] = 0, here[exit], pay, True
    chance[exit, 0], events[exit] = 1, np.where(pay < min(0, file.step_reward), FELL, GOAL)

    # A fall has one outcome for each start, and a way that cannot happen has none.
    copies = np.where(cliff[landing], len(starts), 1) * (chance > 0)
    check_size(len(cells), int(copies.sum()))
    counts = np.add.reduceat(copies, np.searchsorted(action, range(len(moves))), axis=1)
    chance, landing, reward, events, ends = (
        np.repeat(table.ravel(), copies.ravel())
        for table in (chance, landing, reward, events, ends)
    )
    fell = cliff[landing]
    next_state = landing.copy()
    next_state[fell] = np.resize(starts, fell.sum())
    chance[fell] /= len(starts)
    return Model(
        first=offsets(counts[counts > 0]),
        probability=chance,
        next_state=next_state,
        reward=reward,
        reward_sd=np.zeros(len(reward)),
        terminated=ends,
        events=events,
        landing=landing,
        starts=starts,
        start_probability=np.full(len(starts), 1 / len(starts)),
    )
