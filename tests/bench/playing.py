"""How soon `play` shows a saved graph, and its memory over many reloads."""
import json
import shutil

from bench import TOP, Bench
from measure import output_of


def run(bench: Bench) -> None:
    if not shutil.which('chromium') or not (TOP / 'node_modules/playwright-core').exists():
        return bench.table.skip('play', 'it needs Chromium and `npm ci`')
    found = json.loads(output_of(['node', TOP / 'tests/web/reload_bench.js', *bench.posebake(bench.table.rounds)]))
    for key, name in ('plain', 'no mesh'), ('dressed', 'mesh'):
        rounds = found[key]
        bench.table.row(f'play, {name}: from a save to the picture, ms', [each['picture'] for each in rounds])
        bench.table.row('the same / `report`', [each['picture'] / each['report'] for each in rounds], most=2)
        bench.table.row('the same / `report` and opening its page',
                        [each['picture'] / (each['report'] + each['opening']) for each in rounds])
    early, late = found['sizes']
    for part in 'server', 'page':
        bench.table.row(f"play: the {part}'s memory after 1,000 reloads / after 100", [late[part] / early[part]],
                        most=1.2)
