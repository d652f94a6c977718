/** S3 and AWS credentials, on the AWS SDK v2. Nothing here loads unless a catalog asks for it. */
@NullMarked
package dev.serac.storage.aws;

import org.jspecify.annotations.NullMarked;
