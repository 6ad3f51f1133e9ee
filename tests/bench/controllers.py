"""A Unity Animator Controller of any size, with its clips."""
import random
from pathlib import Path

HEADER = '%YAML 1.1\n%TAG !u! tag:unity3d.com,2011:\n'
FLOAT, INT, BOOL, TRIGGER = 1, 3, 4, 9
FIRST_STATE, FIRST_TRANSITION = 1000, 100_000


def references(ids: list[int]) -> str:
    return ''.join(f'\n  - {{fileID: {each}}}' for each in ids) or ' []'


def write_clip(folder: Path, number: int) -> str:
    guid = f'{0xa0000 + number:032x}'
    (folder / f'clip{number}.anim.meta').write_text(f'fileFormatVersion: 2\nguid: {guid}\n')
    (folder / f'clip{number}.anim').write_text(
        f'{HEADER}--- !u!74 &7400000\nAnimationClip:\n  m_Name: clip{number}\n'
        '  m_AnimationClipSettings:\n    m_StopTime: 1\n    m_LoopTime: 1\n')
    return f'{{fileID: 7400000, guid: {guid}, type: 2}}'


def write_controller(project: Path, states: int) -> Path:
    """It has 20 transitions for every 3 states. Its parameters, clips and Any State's list grow with it too."""
    folder = project / 'Assets'
    folder.mkdir()
    dice = random.Random(states)
    kinds = [(FLOAT, INT, BOOL, TRIGGER)[number % 4] for number in range(states // 3)]

    def condition(parameter: int) -> str:
        mode = dice.choice({FLOAT: (3, 4), INT: (6, 6, 7), BOOL: (1, 2), TRIGGER: (1,)}[kinds[parameter]])
        return (f'\n  - m_ConditionMode: {mode}\n    m_ConditionEvent: p{parameter}'
                f'\n    m_EventTreshold: {dice.randrange(5)}')

    text = [f'{HEADER}--- !u!91 &9100000\nAnimatorController:\n  m_Name: large\n  m_AnimatorParameters:\n',
            *(f'  - m_Name: p{number}\n    m_Type: {kind}\n' for number, kind in enumerate(kinds)),
            '  m_AnimatorLayers:\n  - m_Name: Base Layer\n    m_StateMachine: {fileID: 1}\n']
    exits: list[list[int]] = [[] for _ in range(states + 1)]  # the last is Any State's
    for number in range(states * 20 // 3):
        source = states if number < states // 10 else number % states
        target = dice.randrange(states) if exits[source] or source == states else (source + 1) % states
        exits[source].append(FIRST_TRANSITION + number)
        conditions = ''.join(map(condition, dice.sample(range(len(kinds)), dice.choice((2, 2, 3)))))
        text.append(f'--- !u!1101 &{FIRST_TRANSITION + number}\nAnimatorStateTransition:\n  m_Conditions:{conditions}\n'
                    f'  m_DstState: {{fileID: {FIRST_STATE + target}}}\n  m_TransitionDuration: 0.25\n'
                    f'  m_ExitTime: 0.75\n  m_HasExitTime: {int(dice.random() < 0.3)}\n  m_HasFixedDuration: 1\n'
                    '  m_CanTransitionToSelf: 0\n')
    text += [f'--- !u!1102 &{FIRST_STATE + number}\nAnimatorState:\n  m_Name: s{number}\n'
             f'  m_Transitions:{references(exits[number])}\n  m_Motion: {write_clip(folder, number)}\n'
             for number in range(states)]
    text += ['--- !u!1107 &1\nAnimatorStateMachine:\n  m_Name: Base Layer\n  m_ChildStates:\n',
             *(f'  - m_State: {{fileID: {FIRST_STATE + number}}}\n' for number in range(states)),
             f'  m_AnyStateTransitions:{references(exits[states])}\n  m_DefaultState: {{fileID: {FIRST_STATE}}}\n']
    controller = folder / 'large.controller'
    controller.write_text(''.join(text))
    return controller
