"""How long it takes to find a clip by its GUID in a Unity project of 100,000 files."""
from functools import partial
from pathlib import Path

from bench import Bench
from measure import seconds_of

# A folder's 50 assets, each with a .meta.
EXTENSIONS = ['png'] * 20 + ['mat'] * 10 + ['cs'] * 7 + ['prefab'] * 5 + ['asset'] * 3 + ['anim'] * 3 + ['fbx'] * 2
FOLDERS = 1000
CLIP = '--- !u!74 &7400000\nAnimationClip:\n  m_Name: Walk\n'
PREFAB = '--- !u!4 &1\nTransform:\n  m_Father: {fileID: 0}\n'
CONTROLLER = '''--- !u!91 &9100000
AnimatorController:
  m_AnimatorLayers:
  - m_Name: Base
    m_StateMachine: {fileID: 1}
--- !u!1107 &1
AnimatorStateMachine:
  m_ChildStates:
  - m_State: {fileID: 2}
  m_DefaultState: {fileID: 2}
--- !u!1102 &2
AnimatorState:
  m_Name: Walking
  m_Motion: {fileID: 7400000, guid: %032x, type: 2}
'''


def write_asset(path: Path, guid: int, text: str = '') -> Path:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)
    Path(f'{path}.meta').write_text(f'fileFormatVersion: 2\nguid: {guid:032x}\n')
    return path


def run(bench: Bench) -> None:
    table, assets = bench.table, bench.folder / 'unity/Assets'
    for place in range(FOLDERS):
        for number, extension in enumerate(EXTENSIONS):
            write_asset(assets / f'{place // 30}/{place}/{number}.{extension}', 1000 + place * 50 + number)
    write_asset(assets / 'Hero/Clips/Near.anim', 1, CLIP)
    write_asset(assets / 'Library/Far.anim', 2, CLIP)
    prefab = write_asset(assets / 'Hero/Hero.prefab', 3, PREFAB)
    near = write_asset(assets / 'Hero/Near.controller', 4, CONTROLLER % 1)
    far = [write_asset(assets / f'Hero/Far{number}.controller', 5 + number, CONTROLLER % 2) for number in range(20)]

    def check(*controllers: Path) -> 'partial[float]':
        return bench.timer('check', *controllers, '--skeleton', prefab)

    grep = partial(seconds_of, ['grep', '-rlF', '--include=*.meta', f'{2:032x}', assets])
    table.ratio('Unity, 100,000 files: `check` with its clip nearby / `grep -r` for the GUID', check(near), grep)
    table.ratio('The same with its clip far away', check(far[0]), grep, most=1)
    table.ratio('20 such controllers / one', check(*far), check(far[0]), most=2)
