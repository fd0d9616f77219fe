export { findProfiles, findTemplates, gateFolder, resolveGateFile, type GateFileKind } from './find';
export { isSameProfile, loadProfile } from './profile';
export { proposeProfile } from './propose/propose';
export { validatePlan, loadTemplate, parsePlan } from './template';
