#!/usr/bin/env node
import { dropEmptySettings } from './options.js';
import { createProgram } from './program.js';
import { surviveClosedPipes } from './terminal.js';

surviveClosedPipes();
dropEmptySettings(process.env);
await createProgram().parseAsync();
