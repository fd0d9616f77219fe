export { gateFolder, resolveGateFile, type GateFileKind } from './gate-files';
export { isSameProfile, loadProfile } from './profile';
export { proposeProfile } from './propose/propose-profile';
export { validatePlan, loadTemplate, parsePlan } from './template';
