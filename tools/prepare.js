// npm runs `prepare`, and not `prepack`, in the clone that it makes of a git URL. It also runs it after a
// checkout's own install and when packing, which need no build here and may lack the compiler.
import { execSync } from 'node:child_process';
import { existsSync, realpathSync } from 'node:fs';

const isCheckout = realpathSync(process.env.INIT_CWD ?? '.').startsWith(process.cwd());

if (!isCheckout && existsSync('src') && !existsSync('dist')) {
  const run = (command) => execSync(command, { stdio: 'inherit' });
  // Under `npm install --global`, npm leaves the clone without its dependencies.
  if (!existsSync('node_modules/vite'))
    run('npm ci --global=false --location=project --include=dev --ignore-scripts --no-audit');
  run('npm run build --global=false --location=project');
}
