import { Api } from './api.ts';

export class Hookwright extends Api {}
