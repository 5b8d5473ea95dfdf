// npm runs `prepare`, and not `prepack`, in the clone that it makes of a git URL. It also runs it after a
// checkout's own install and when packing, which need no build here and may lack the compiler.
import { execSync } from 'node:child_process';
import { existsSync, realpathSync } from 'node:fs';

const isCheckout = realpathSync(process.env.INIT_CWD ?? '.').startsWith(process.cwd());

if (!isCheckout && !existsSync('dist')) {
  // npm would link the clone into its global folder, and then delete it.
  if (process.env.npm_config_global === 'true')
    throw new Error(
      'npm cannot install this globally from git. Run: npm install --global "./$(npm pack --silent GIT_URL)"',
    );
  if (existsSync('src') && existsSync('node_modules/vite')) execSync('npm run build', { stdio: 'inherit' });
}
