// The one connection to a database, whose errors have names.
import type { SqliteDatabase } from 'kysely';
import Sqlite from 'libsql';
import { LRUCache } from 'lru-cache';
import { FolderFault, named } from './faults.ts';
import { checkPages } from './upkeep.ts';

export interface Connection extends SqliteDatabase {
  /** Reads every page. */
  check(): void;
  /** Once damage has been met, nothing more is written: a write could spread it, or be acknowledged and lost. */
  damage(): FolderFault | undefined;
}

/** Other statements, such as a pragma, may do their work as they are prepared. */
const REUSABLE = /^(select|insert|update|delete) /;
const KEPT_STATEMENTS = 200;

export function connect(path: string): Connection {
  const sqlite = new Sqlite(path);
  let damage: FolderFault | undefined;
  const statements = new LRUCache<string, Sqlite.Statement>({
    max: KEPT_STATEMENTS,
    memoMethod: (sql) => sqlite.prepare(sql),
  });

  function guarded<Result>(work: () => Result): Result {
    try {
      return work();
    } catch (thrown) {
      // A statement that failed can stay in progress for as long as it is held (libsql-js #237).
      statements.clear();
      const error = named(thrown);
      if (!(error instanceof FolderFault)) throw error;
      if (error.fault === 'damaged-database') {
        damage ??= error;
        sqlite.exec('pragma query_only = on');
      }
      throw damage ?? error;
    }
  }

  guarded(() =>
    sqlite.exec(
      'pragma journal_mode = wal; pragma synchronous = full; pragma foreign_keys = on; pragma secure_delete = on',
    ),
  );
  return {
    get inTransaction() {
      return sqlite.inTransaction;
    },
    prepare(sql) {
      const statement = guarded(() => (REUSABLE.test(sql) ? statements.memo(sql) : sqlite.prepare(sql)));
      return {
        reader: statement.reader,
        all: (values) => guarded(() => statement.all(values)),
        run: (values) => guarded(() => statement.run(values)),
        iterate: (values) => guarded(() => statement.iterate(values)),
      };
    },
    check: () => guarded(() => checkPages(sqlite, 'quick_check')),
    damage: () => damage,
    close() {
      statements.clear();
      sqlite.close();
    },
  };
}
