import { ask, showFault } from './connection';
import type { Description, ModelInfo } from './description';
import { Page } from './page';
import { Model, Report } from './report';
import { Steering } from './steering';

interface News {
  version: number;
  error: string;
  run: number;
  model: string;
  description?: Description;
}

const lost = 'posebake play has ended, or cannot be reached. Start it again, and open its new address.\n';

/** Shows each run that the server makes, for as long as the page is open. */
export async function followServer(): Promise<void> {
  let seen = { version: 0, run: 0 };
  let model: Model | undefined;
  let steering: Steering | undefined;
  const next = async (): Promise<void> => {
    const { head: news, bytes } = await ask<News>('run', seen);
    if (news.description) {
      if (model?.key !== news.model) {
        const meshes = await ask<ModelInfo>('model');
        model = new Model(meshes.head, meshes.bytes, news.model);
      }
      const report = new Report(news.description, bytes, model);
      steering ??= new Steering(new Page(report));
      await steering.takeRun(report, news.run);
    }
    seen = { version: news.version, run: news.run };
    showFault('load', news.error);
  };
  await next();
  for (;;) {
    // A browser has only six connections to a server, and each page that waits for news holds one.
    if (document.hidden) await new Promise((resume) => addEventListener('visibilitychange', resume, { once: true }));
    await next().catch(async (error: unknown) => {
      showFault('load', error instanceof TypeError ? lost : `${error}\n`);
      // Asks for the state as it is, and not for the next one.
      seen = { ...seen, version: 0 };
      await new Promise((resume) => setTimeout(resume, 2000));
    });
  }
}
