import { listClips } from './clip_list';
import { byId } from './dom';
import { Page } from './page';
import { loadReport } from './report';
import { followServer } from './served';
import { followPreferredTheme } from './theme';

async function start(): Promise<void> {
  followPreferredTheme();
  if (document.getElementById('served')) return followServer();
  const list = document.getElementById('clips');
  const clip = list && listClips(list);
  if (clip === undefined) return byId('loading').remove();
  const report = await loadReport(clip?.blocks);
  if (clip) report.info.findings = clip.findings;
  const page = new Page(report);
  await page.show(report);
  const opening = clip?.findings.find(({ frames }) => frames?.[0] === report.info.openAt);
  if (opening) page.view.markJointsIn(opening.message);
}

start().catch((error: unknown) => {
  byId('loading').textContent = `This page could not be opened: ${error}. It may be cut short, or the browser too old.`;
  throw error;
});
