"""Reading real FBX files and converting all their takes, beside other readers."""
import sys
from functools import partial

from bench import DATA, Bench
from measure import Command, json_line_of, output_of

FILES = ['ozz-pab/run.fbx', 'ozz-pab/atlas.fbx', 'kaykit/fbx/Rig_Medium_General.fbx', 'kenney-characters/run.fbx',
         'rocketbox/Male_Adult_17.fbx', 'ufbx/blender_293_barbarian_7400_binary.fbx',
         'ufbx/maya_slime_7500_binary.fbx', 'ufbx/maya_slime_7500_ascii.fbx']


def milliseconds(reader: Command) -> float:
    """Each import is the first of its process, as a user's is. It is so short that the least of three is taken."""
    return min(float(json_line_of(reader)['ms']) for _ in range(3))


def compare_with_given_peer(bench: Bench) -> None:
    if not bench.fbx_peer:
        return bench.table.skip('a further FBX reader', 'give one with --fbx-peer')
    for file in FILES:
        ours, theirs = [bench.build / 'tests/bench_takes', DATA / file], [bench.fbx_peer, DATA / file]
        found = json_line_of(theirs)
        label = '{peer} {version}'.format(**found)
        if found['takes'] != json_line_of(ours)['takes']:
            sys.exit(f'{label} finds another number of takes in {file}')
        bench.table.ratio(f'{file}: reading it and converting its takes / {label}', partial(milliseconds, ours),
                          partial(milliseconds, theirs), most=1)


def compare_with_assimp(bench: Bench) -> None:
    print('\n' + output_of([bench.build / 'tests/bench_import', DATA / FILES[0]]))
