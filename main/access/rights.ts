// Who may call each route, and what the audit trail calls it.
import { MAX_BYTES } from '../refusal.ts';
import { MAX_PACK_BYTES } from '../tuning/request.ts';
import { ROLES, type Role } from './roles.ts';

export interface Right {
  /** For `anyone`, not even a token is needed. */
  readonly roles: readonly Role[] | 'anyone';
  /** Recorded each time. */
  readonly does?: string;
  /** Recorded once for a person and a subject in ten minutes, since a window repeats it. */
  readonly sees?: string;
  /** Recorded each time, and refused if it cannot be. */
  readonly exports?: string;
  /** The largest body, where that is over the usual limit. */
  readonly bytes?: number;
}

export const USUAL_BYTES = 2 ** 20;

const ADMIN = ['admin'] as const;
const RADIOLOGIST = ['radiologist'] as const;
const REGISTRAR = ['registrar'] as const;
/** An admin may look, import, export and correct, but a clinical decision is not theirs to make. */
const STUDIES = ['radiologist', 'admin'] as const;
const REPORTS = ['registrar', 'admin'] as const;

export const RIGHTS: Readonly<Record<string, Right | undefined>> = {
  // These, the accounts and the settings write their own entries.
  'POST /session': { roles: 'anyone' },
  'GET /session': { roles: ROLES },
  'DELETE /session': { roles: ROLES },
  'POST /session/activity': { roles: ROLES },
  'PUT /session/password': { roles: ROLES },
  'POST /accounts': { roles: ADMIN },
  'PUT /accounts/:id/role': { roles: ADMIN },
  'PUT /accounts/:id/password': { roles: ADMIN },
  'DELETE /accounts/:id': { roles: ADMIN },
  'PUT /settings': { roles: ADMIN },
  'PATCH /settings': { roles: ADMIN },
  'POST /settings/check': { roles: ADMIN },
  'GET /audit': { roles: ADMIN, sees: 'read-audit' },
  'GET /audit/export': { roles: ADMIN, exports: 'exported-audit' },

  'GET /status': { roles: ROLES },
  'GET /pack': { roles: ROLES },
  'GET /events': { roles: ROLES },
  'GET /preferences/keys': { roles: ROLES },
  'PUT /preferences/keys': { roles: ROLES },

  'GET /worklist': { roles: STUDIES, sees: 'listed-studies' },
  'GET /studies': { roles: STUDIES, sees: 'listed-studies' },
  'GET /results/studies': { roles: STUDIES },
  'GET /studies/:id': { roles: STUDIES, sees: 'opened-study' },
  'GET /studies/:id/screening': { roles: STUDIES },
  'GET /studies/:id/comparisons': { roles: STUDIES, sees: 'listed-priors' },
  'GET /studies/:id/deliveries': { roles: STUDIES },
  // The next study's image is fetched ahead, so loading one is told apart from opening its study.
  'GET /instances/:hash/pixels': { roles: STUDIES, sees: 'loaded-image' },
  'GET /instances/:hash/image': { roles: STUDIES, sees: 'loaded-image' },
  'GET /instances/:hash/explanation': { roles: STUDIES, sees: 'loaded-image' },
  'POST /instances/:hash/rise': { roles: STUDIES, sees: 'loaded-image' },
  'POST /imports': { roles: STUDIES, does: 'imported-images', bytes: MAX_BYTES },
  'POST /sample': { roles: STUDIES, does: 'imported-images' },
  'POST /studies/:id/priors': { roles: STUDIES, does: 'fetched-priors' },
  'POST /studies/:id/signature': { roles: RADIOLOGIST, does: 'signed-study' },
  'POST /studies/:id/marks': { roles: STUDIES, does: 'marked-study' },
  'PUT /studies/:id/patient': { roles: ADMIN, does: 'reassigned-study' },
  'PUT /studies/:id/rejection': { roles: ADMIN, does: 'rejected-study' },
  'DELETE /studies/:id/rejection': { roles: ADMIN, does: 'restored-study' },
  'GET /studies/:id/results/:kind': { roles: STUDIES, exports: 'exported-studies' },
  'GET /results': { roles: STUDIES, exports: 'exported-studies' },
  'POST /deliveries/retry': { roles: STUDIES, does: 'retried-deliveries' },
  'POST /gateway/echo': { roles: ADMIN, does: 'echoed-peers' },

  'GET /codes': { roles: REPORTS },
  'GET /codes/advice': { roles: REPORTS },
  'GET /reports': { roles: REPORTS, sees: 'listed-reports' },
  'GET /reports/:id': { roles: REPORTS, sees: 'opened-report' },
  'GET /reports/:id/evidence': { roles: REPORTS, sees: 'opened-report' },
  'POST /reports/imports': { roles: REPORTS, does: 'imported-reports', bytes: MAX_BYTES },
  'POST /reports/pasted': { roles: REPORTS, does: 'imported-reports', bytes: 16 * 2 ** 20 },
  'POST /reports/:id/decisions': { roles: REGISTRAR, does: 'decided-report' },
  'POST /reports/:id/undo': { roles: REGISTRAR, does: 'undid-decision' },
  'POST /exports': { roles: REPORTS, exports: 'exported-reports' },
  'POST /exports/receipts': { roles: REPORTS, does: 'marked-exported', bytes: 64 * 2 ** 20 },

  'POST /patients/search': { roles: ADMIN, sees: 'searched-patients' },
  // It writes its own entry, in the deletion's transaction.
  'POST /patients/deletions': { roles: ADMIN },
  'POST /backups': { roles: ADMIN, does: 'started-backup' },
  'POST /backups/archive': { roles: ADMIN, exports: 'exported-backup' },
  'DELETE /backups/running': { roles: ADMIN, does: 'cancelled-backup' },

  'POST /tuning/plan': { roles: ADMIN },
  'POST /tuning': { roles: ADMIN, does: 'started-tuning' },
  'POST /tuning/pause': { roles: ADMIN, does: 'paused-tuning' },
  'POST /tuning/resume': { roles: ADMIN, does: 'resumed-tuning' },
  'POST /tuning/cancel': { roles: ADMIN, does: 'cancelled-tuning' },
  'POST /models/imports': { roles: ADMIN, does: 'imported-pack', bytes: MAX_PACK_BYTES },
  'POST /models/:id/check': { roles: ADMIN },
  'POST /models/:id/promotion': { roles: ADMIN, does: 'promoted-pack' },
  'POST /models/rollback': { roles: ADMIN, does: 'rolled-back-pack' },
  'GET /models/:id/archive': { roles: ADMIN, exports: 'exported-pack' },
};

/** A route that is not in the table is for admins, and is recorded under its own name unless it only reads. */
export const rightTo = (route: string): Right =>
  RIGHTS[route] ?? { roles: ADMIN, does: route.startsWith('GET ') ? undefined : route };
