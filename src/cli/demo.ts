import { command } from './shared/command.ts';
import { interruption } from './shared/signals.ts';

export const demoCommand = command('demo', 'watch a delivery fail, retry and succeed on a throwaway service', [
  'hookwright demo',
]).action(async () => {
  const stop = interruption('SIGHUP');
  const { runDemo } = await import('./receiving/demo.ts');
  await runDemo(stop);
});
