// Runs Khronos's validator on each file that is named, and fails on an error or a warning.
'use strict';
const fs = require('fs');
const validator = require('gltf-validator');

const WARNING = 1;

async function validate(path) {
  const report = await validator.validateBytes(new Uint8Array(fs.readFileSync(path)));
  for (const issue of report.issues.messages.filter(issue => issue.severity <= WARNING)) {
    console.error(`${path}: ${issue.pointer}: ${issue.message} [${issue.code}]`);
    process.exitCode = 1;
  }
  console.log(`${path}: ${report.info.totalTriangleCount} triangles`);
}

process.argv.slice(2).forEach(validate);
