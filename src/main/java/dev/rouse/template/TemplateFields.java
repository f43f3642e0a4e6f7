package dev.rouse.template;

import dev.rouse.json.RawJson;
import dev.rouse.problem.Problem;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Parses the templates of one object, and keeps them by field name so that an error can name its field. */
public final class TemplateFields {

    private final Map<String, Template> templates = new LinkedHashMap<>();
    private final Roots roots;

    public TemplateFields(Roots roots) {
        this.roots = roots;
    }

    public @Nullable Template text(String field, @Nullable String text) {
        return text == null ? null : add(field, () -> Template.ofText(text, roots));
    }

    public Template json(String field, RawJson json) {
        return add(field, () -> Template.ofJson(json, roots));
    }

    public UrlTemplate url(String field, String url) {
        Template text = add(field, () -> Template.ofText(url, roots));
        try {
            return new UrlTemplate(text);
        } catch (Problem problem) {
            throw problem.in(field);
        }
    }

    public void forEachReference(BiConsumer<String, Reference> check) {
        templates.forEach(
                (field, template) -> template.references().forEach(reference -> check.accept(field, reference)));
    }

    Roots roots() {
        return roots;
    }

    private Template add(String field, Supplier<Template> parse) {
        try {
            Template template = parse.get();
            templates.put(field, template);
            return template;
        } catch (Problem problem) {
            throw problem.in(field);
        }
    }
}
