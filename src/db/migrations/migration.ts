import type { MigrationInterface, QueryRunner } from 'typeorm';

/** One forward step of the schema. TypeORM orders the steps by the timestamp that ends `name`. */
export function migration(name: string, sql: string): new () => MigrationInterface {
  return class {
    readonly name = name;

    async up(runner: QueryRunner): Promise<void> {
      await runner.query(sql);
    }

    down(): never {
      throw new Error('Migrations only go forward. Restore a backup to go back.');
    }
  };
}
