"""What only Windows asks of the packaged program. tests/determinism/windows.sh runs this under Wine."""
import json
import os
import pathlib
import pty
import select
import shutil
import signal
import subprocess
import tempfile
import time
import unittest
import urllib.request

PACKAGE = pathlib.Path(os.environ['POSEBAKE_PACKAGE'])
PROGRAM = [os.environ['WINE'], str(PACKAGE / 'bin/posebake.exe')]
EXAMPLES = PACKAGE / 'share/posebake/examples'
DEVICES = pathlib.Path(os.environ['WINEPREFIX'], 'dosdevices')
# The walk travels, so `check` finds a seam in its loop.
GRAPH = 'skeleton: {0}\nclips: {{it: "{0}#walk"}}\noutput: it\n'
CONTROL_C_EXIT = 0xC000013A & 0xFF


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline, 'it never happened'
        time.sleep(.01)


class Program(unittest.TestCase):
    def setUp(self):
        self.folder = pathlib.Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.character('.')

    def write(self, name, text):
        (self.folder / name).parent.mkdir(parents=True, exist_ok=True)
        (self.folder / name).write_text(text, encoding='utf-8')

    def character(self, folder):
        self.write(f'{folder}/graph.yaml', GRAPH.format('héros.glb'))
        shutil.copyfile(EXAMPLES / 'mannequin.glb', self.folder / folder / 'héros.glb')

    def mount(self, name, folder):
        """A drive or a share of our own Wine prefix."""
        link = DEVICES / name
        link.parent.mkdir(parents=True, exist_ok=True)
        link.unlink(missing_ok=True)
        link.symlink_to(self.folder / folder)
        self.addCleanup(link.unlink)

    def run_it(self, *words, status=0, **options):
        done = subprocess.run([*PROGRAM, *words], cwd=self.folder, capture_output=True, timeout=120, **options)
        self.assertEqual(done.returncode, status, done.stderr.decode())
        return done

    def start(self, *words, **options):
        process = self.enterContext(subprocess.Popen([*PROGRAM, *words], cwd=self.folder, **options))
        self.addCleanup(process.kill)
        return process

    def digest(self, graph):
        return self.run_it('bake', graph, '--duration', '1', '--hash').stdout

    def names(self, folder='.'):
        return sorted(path.name for path in (self.folder / folder).iterdir())

    def test_the_standard_streams_pass_bytes_unchanged(self):
        self.run_it('bake', 'graph.yaml', '--duration', '1', '-o', 'out.glb')
        written = (self.folder / 'out.glb').read_bytes()
        self.assertTrue(b'\n' in written and b'\x1a' in written)
        piped = self.run_it('bake', 'graph.yaml', '--duration', '1', '-o', '-', '--format', 'glb').stdout
        self.assertEqual(piped, written)
        self.run_it('diff', '/dev/stdin', 'out.glb', input=written)
        self.assertNotIn(b'\r', self.run_it('--help').stdout + self.run_it('inspect', 'none.glb', status=2).stderr)

    def test_a_console_gets_characters(self):
        ours, theirs = pty.openpty()
        self.addCleanup(os.close, ours)
        self.addCleanup(os.close, theirs)
        self.start('inspect', '動é.glb', stdin=theirs, stdout=theirs, stderr=theirs, env={**os.environ, 'NO_COLOR': '1'})
        shown = b''
        while b'case' not in shown and select.select([ours], [], [], 60)[0]:
            shown += os.read(ours, 4096)
        self.assertIn('動é.glb', shown.decode())

    def test_paths_are_printed_and_stored_with_forward_slashes(self):
        self.character('a b/c')
        self.run_it('bake', r'a b\c\graph.yaml', '--duration', '1', '-o', r'out\x.glb', '--depfile', 'x.d')
        rule = (self.folder / 'x.d').read_bytes().decode()
        self.assertTrue(rule.startswith('out/x.glb: \\\n') and ' a\\ b/c/héros.glb' in rule, rule)
        facts = json.loads(self.run_it('inspect', r'a b\c\héros.glb', '--json').stdout)
        self.assertEqual(facts['file'], 'a b/c/héros.glb')
        self.write('jobs/bakes.yaml', 'jobs: [{name: x/y, graph: ..\\a b\\c\\graph.yaml, duration: 1}]')
        missing = self.run_it('verify', r'jobs\bakes.yaml', '--junit', 'junit.xml', '--results', '-', status=1).stdout
        self.assertIn(b'jobs/goldens/x/y.glb', missing)
        self.run_it('batch', r'jobs\bakes.yaml', '-o', r'out\batch')
        records = [path for path in (self.folder / 'out/batch').rglob('*') if path.is_file() and path.suffix != '.glb']
        self.assertTrue(records)
        for path in [*records, self.folder / 'junit.xml']:
            self.assertNotIn(b'\\', path.read_bytes(), path)

    def test_drives_and_shares(self):
        for name, root, uri in ('q:', 'Q:', 'file:///Q:'), ('unc/studio/art', '//studio/art', 'file://studio/art'):
            with self.subTest(root):
                folder = name[0]
                self.character(f'{folder}/hero')
                self.mount(name, folder)
                typed = root.replace('/', '\\')
                self.write('far.yaml', GRAPH.format(f'{root}/hero/héros.glb'))
                for graph in rf'{typed}\hero\..\hero\graph.yaml', 'far.yaml', rf'Z:{self.folder}\far.yaml':
                    self.assertEqual(self.digest(graph), self.digest('graph.yaml'))
                self.run_it('bake', 'far.yaml', '--duration', '1', '-o', rf'{typed}\new\x.glb', '--depfile', 'x.d')
                self.assertTrue((self.folder / 'x.d').read_text().startswith(f'{root}/new/x.glb:'))
                self.assertIn(f' {root}/hero/héros.glb', (self.folder / 'x.d').read_text())
                self.run_it('diff', *[rf'{typed}\hero\héros.glb#walk'] * 2)
                self.run_it('bake', 'far.yaml', '--duration', '1', '-o', f'{folder}/hero/héros.glb', status=2)

                self.write(f'{folder}/bad.yaml', GRAPH.format('hero/héros.glb'))
                sarif = self.run_it('check', rf'{typed}\bad.yaml', '--sarif', status=1).stdout
                self.assertIn(f'"{uri}/bad.yaml"'.encode(), sarif)

                job = {'name': '{graph}', 'graph': f'{root}/h*/*.yaml', 'duration': 1}
                self.write('bakes.yaml', json.dumps({'goldens': f'{root}/goldens', 'jobs': [job]}))
                self.run_it('verify', 'bakes.yaml', '--update')
                shutil.copyfile(self.folder / folder / 'goldens/graph.glb', self.folder / folder / 'goldens/old.glb')
                self.run_it('verify', rf'Z:{self.folder}\bakes.yaml', '--update', '--prune')
                self.assertNotIn('old.glb', self.names(f'{folder}/goldens'))
                self.assertIn('graph.glb', self.names(f'{folder}/goldens'))

    def test_long_paths(self):
        deep = '/'.join(['ü' + 'x' * 99] * 4)
        self.character(deep)
        self.write(f'{deep}/bakes.yaml', 'jobs: [{name: "{graph}", graph: "g*.yaml", duration: 1}]')
        self.assertEqual(self.digest(f'{deep}/graph.yaml'), self.digest('graph.yaml'))
        prefixed = rf'\\?\Z:{self.folder}/{deep}/graph.yaml'.replace('/', '\\')
        self.assertEqual(self.digest(prefixed), self.digest('graph.yaml'))
        self.run_it('verify', f'{deep}/bakes.yaml', '--update')
        self.run_it('verify', f'{deep}/bakes.yaml')
        found = self.run_it('check', deep, '--json', status=1).stdout.decode()
        self.assertIn(f'{deep}/graph.yaml', found)
        self.assertEqual(self.names(f'{deep}/goldens'), ['graph.glb'])

    def test_a_job_whose_name_windows_cannot_keep_fails_alone(self):
        names = ['good', 'RÜN', 'rün', 'con', 'aux.x', 'nul/x', 'good.glb:x', 'what?', 'a|b', 'dot./x']
        jobs = [{'name': name, 'graph': 'graph.yaml', 'duration': 1} for name in names]
        self.write('bakes.yaml', json.dumps({'jobs': jobs}))
        results = json.loads(self.run_it('batch', 'bakes.yaml', '-o', 'out', '--results', '-', status=2).stdout)
        self.assertEqual([job['name'] for job in results['jobs'] if job['outcome'] != 'bad input'], ['good'])
        self.assertEqual([name for name in self.names('out') if name[0] != '.'], ['good.glb'])
        self.write('bakes.yaml', 'jobs: [{name: "z:x", graph: graph.yaml, duration: 1}]')
        self.assertIn(b'leaves the output folder', self.run_it('batch', 'bakes.yaml', '-o', 'out', status=2).stderr)

    def test_an_input_is_safe_under_its_other_names(self):
        before = (self.folder / 'héros.glb').read_bytes()
        for name in 'HÉROS.GLB', 'héros.glb.', 'héros.glb ', 'héros.glb::$DATA':
            self.run_it('bake', 'graph.yaml', '--duration', '1', '-o', name, '--format', 'glb', status=2)
        self.run_it('bake', 'graph.yaml', '--duration', '1', '-o', 'NUL', '--format', 'csv', '--curves', 'nul')
        self.assertEqual(self.names(), ['graph.yaml', 'héros.glb'])
        self.assertEqual((self.folder / 'héros.glb').read_bytes(), before)

    def test_wildcards_are_expanded_for_files_only(self):
        self.character('clips')
        (self.folder / 'clips/héros.glb').rename(self.folder / 'clips/A.GLB')
        self.write('walrus', '')
        # The two files have the same takes, which is a finding.
        report = self.run_it('audit', r'clips\*.glb', '*.glb', '--take', 'wal*', '--json', status=1).stdout.decode()
        self.assertTrue('"clips/A.GLB"' in report and '"héros.glb"' in report, report)

    def test_ctrl_c_leaves_the_old_file_and_no_other(self):
        self.write('out/x.csv', 'frame,time,joint,old\n')
        baking = self.start('bake', 'graph.yaml', '--duration', '36000', '-o', 'out/x.csv')
        wait_until(lambda: any(path.stat().st_size > 1000 for path in (self.folder / 'out').iterdir()))
        baking.send_signal(signal.SIGINT)
        self.assertEqual(baking.wait(60), CONTROL_C_EXIT)
        wait_until(lambda: self.names('out') == ['x.csv'])
        self.assertEqual((self.folder / 'out/x.csv').read_text(), 'frame,time,joint,old\n')

    def test_play_serves_its_page_sees_an_edit_and_ends_on_ctrl_c(self):
        log = self.folder / 'log.txt'
        playing = self.start('play', 'graph.yaml', stdout=subprocess.PIPE, stderr=self.enterContext(log.open('wb')))
        address = playing.stdout.readline().decode().strip()
        with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(address, timeout=60) as page:
            self.assertIn(b'This page includes three', page.read())
        port = address.split(':')[2].split('/')[0]
        self.assertIn(b'cannot listen', self.run_it('play', 'graph.yaml', '--port', port, status=3).stderr)
        self.write('graph.yaml', GRAPH.format('héros.glb').replace('output: it', 'output: ti'))
        wait_until(lambda: b'graph.yaml:3:' in log.read_bytes())
        playing.send_signal(signal.SIGINT)
        self.assertEqual(playing.wait(60), 0)

    def test_deep_nesting_ends_in_an_error_and_no_crash(self):
        for depth in 2 ** 5, 2 ** 8, 2 ** 10, 2 ** 16:
            self.write('deep.yaml', GRAPH.format('héros.glb') + 'constants: ' + '[' * depth + ']' * depth)
            self.assertIn(b'deep.yaml:', self.run_it('bake', 'deep.yaml', '--hash', status=2).stderr)

    def test_a_program_builds_against_the_dll_and_catches_its_errors(self):
        example = self.folder / 'example.exe'
        subprocess.run(['x86_64-w64-mingw32-g++-posix', '-std=c++17', '-static', EXAMPLES / 'cpp/list_events.cpp', '-o',
                        example, '-I', PACKAGE / 'include', PACKAGE / 'lib/libposebake.dll.a'], check=True)
        shutil.copy(PACKAGE / 'bin/libposebake.dll', self.folder)
        # The library opens héros.glb in a process whose code page is not UTF-8.
        self.write('timeline.yaml', 'duration: 2')
        done, failed = (subprocess.run([PROGRAM[0], example, graph, 'timeline.yaml', 'x.glb'], cwd=self.folder,
                                       capture_output=True) for graph in ('graph.yaml', 'none.yaml'))
        self.assertEqual(done.returncode, 0, done.stderr)
        digest = self.run_it('bake', 'graph.yaml', 'timeline.yaml', '--fps', '60', '--hash').stdout
        self.assertEqual(done.stdout.split()[-1], digest.strip())
        self.assertEqual((failed.returncode, failed.stderr.splitlines()[0]), (2, b'none.yaml: error: no such file'))


if __name__ == '__main__':
    unittest.main()
