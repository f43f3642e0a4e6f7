package dev.rouse.hook;

import dev.rouse.problem.Problem;
import dev.rouse.source.SendTemplate;
import dev.rouse.template.Condition;
import dev.rouse.template.Reference;
import dev.rouse.template.TemplateFields;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A hook with its templates parsed. */
record Hook(
        String name,
        HookSpec spec,
        Provider provider,
        @Nullable Condition when,
        SendTemplate template,
        List<Reference> references) {

    static Hook of(String name, HookSpec spec) {
        var template = new SendTemplate(spec, RequestValues.ROOTS);
        Condition when =
                spec.when() == null ? null : Condition.of("when", spec.when(), new TemplateFields(RequestValues.ROOTS));
        return new Hook(
                name,
                spec,
                spec.verify().provider(spec.secret()),
                when,
                template,
                Stream.concat(template.references(), when == null ? Stream.empty() : when.references())
                        .distinct()
                        .toList());
    }

    /** A condition whose path is missing does not hold. */
    boolean wants(RequestValues values) {
        try {
            return when == null || when.holds(values::get);
        } catch (Problem missing) {
            return false;
        }
    }
}
